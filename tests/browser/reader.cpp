#include "tests/browser/reader.h"

#include <fmt/format.h>

namespace ibweave::report {
namespace {

constexpr const char* kPrelude = R"js(
const faults = [];
addEventListener("error", (event) => faults.push(event.message), true);
addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const link = (words, within = "body") => all(`${within} a`).find((a) => a.textContent.includes(words));
const drawn = (label) => all(".switch").find((at) => at.lastElementChild.textContent === label).querySelector("rect");
const zoomOf = (svg = one(".fabric")) => svg.getScreenCTM().a;

// In the window and, for a part of a drawing, in its frame.
const isOnScreen = (element) => {
  const box = element.getBoundingClientRect();
  const frames = [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
  if (element.ownerSVGElement) frames.push(element.ownerSVGElement.getBoundingClientRect());
  return element.checkVisibility() && frames.every((frame) =>
    box.left >= frame.left && box.right <= frame.right && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1);
};

// Scrolls to the element, and gives a point on it.
const aimAt = (element) => {
  element.scrollIntoView({ block: "nearest" });
  if (element instanceof SVGPathElement) {
    const { x, y } = element.getPointAtLength(element.getTotalLength() / 5).matrixTransform(element.getScreenCTM());
    return { x, y };
  }
  const box = element.getClientRects()[0];
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
};

const deadLinks = () => all("a").map((a) => a.hash).filter((hash) => {
  const [, drawing, kind, index] = hash.match(/^#(\w+)-(node|cable|gap|ring|alltoall)-(\d+)$/) ?? [];
  return !(kind ? figures.get(drawing)?.parts.choiceAt(kind, index) : document.getElementById(hash.slice(1)));
});
)js";

constexpr const char* kDate = "2001-02-03 04:05 UTC";

}  // namespace

Chromium& Reader::browser() {
    static Chromium shared(kPrelude);
    return shared;
}

void Reader::TearDown() {
    EXPECT_THAT(value("faults"), IsEmpty());
    EXPECT_THAT(value("deadLinks()"), IsEmpty());
    EXPECT_EQ(value("document.documentElement.scrollWidth <= innerWidth"), true);
}

void Reader::open(const Routed& routed) {
    browser().open(report_page(survey_fabric("today", routed.fabric, &routed.tables), kDate));
}

void Reader::open(const Routed& before, const Routed& after) {
    const Survey then = survey_fabric("old", before.fabric, &before.tables);
    const Survey now = survey_fabric("new", after.fabric, &after.tables);
    const TablesDiff diff = diff_tables({before.fabric, before.tables, *then.verdict},
                                        {after.fabric, after.tables, *now.verdict});
    browser().open(comparison_page(then, now, diff, kDate));
}

std::vector<std::string> Reader::texts(const std::string& selector) {
    return value(fmt::format("all({}).map((found) => found.innerText ?? found.textContent)",
                             nlohmann::json(selector).dump()));
}

std::string Reader::text(const std::string& selector) {
    return fmt::to_string(fmt::join(texts(selector), "\n"));
}

void Reader::click(const std::string& element) {
    nlohmann::json event = value("aimAt(" + element + ")");
    for (const char* type : {"mousePressed", "mouseReleased"}) {
        event.update({{"type", type}, {"button", "left"}, {"clickCount", 1}});
        browser().call("Input.dispatchMouseEvent", event);
    }
}

void Reader::hover(const std::string& element) {
    nlohmann::json event = value("aimAt(" + element + ")");
    event["type"] = "mouseMoved";
    browser().call("Input.dispatchMouseEvent", event);
}

void Reader::press(const std::string& key) {
    browser().call("Input.dispatchKeyEvent", {{"type", "keyDown"},
                                              {"key", key},
                                              {"text", key.size() == 1 ? key : ""},
                                              {"windowsVirtualKeyCode", key == "Tab" ? 9 : 0}});
}

void Reader::find(const std::string& query) {
    value("one('input[type=search]').focus(), document.activeElement.select()");
    browser().call("Input.insertText", {{"text", query}});
}

void Reader::go_back() {
    value(
        "new Promise((done) => {"
        "  addEventListener('popstate', () => requestAnimationFrame(() => requestAnimationFrame(done)), "
        "{once: true});"
        "  history.back(); })");
}

FabricPlan modern(FabricPlan plan) {
    for (Node& node : plan.nodes) {
        for (unsigned port = 1; node.kind == NodeKind::Switch && port <= node.port_count; ++port)
            node.port_labels[static_cast<Port>(port)] = fmt::format("1/{}/1", port);
    }
    for (Cable& cable : plan.cables) cable.rate = {4, SignallingRate::Ndr};
    return plan;
}

}  // namespace ibweave::report
