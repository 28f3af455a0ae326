// The pages as headless Chromium shows them.
#include "report/page.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "generators/generate.h"
#include "process/process.h"
#include "report/chart.h"
#include "tests/report/hostile.h"
#include "tests/support/shortest_paths.h"

namespace ibweave::report {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Loads the page, then runs `probe`, the body of a function, and gives what it returns.
nlohmann::json in_browser(std::string page, const std::string& probe) {
    page.insert(page.find("<style>"),
                "<script>const faults = []; addEventListener('error', (e) => faults.push(e.message), true);"
                "addEventListener('securitypolicyviolation', (e) => faults.push(e.blockedURI));</script>");
    page += R"(<script>addEventListener("load", () => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        const text = (selector) => all(selector).map((node) => node.textContent).join("\n");
        const seen = (() => {)" +
            probe + R"(})();
        const json = JSON.stringify({ ...seen, faults });
        document.documentElement.textContent = "@" + new TextEncoder().encode(json).join(",") + "@";
    });</script>)";
    const ScratchFolder folder;
    Invocation chromium{{"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                         "--disable-background-networking", "--disable-component-update", "--disable-sync",
                         "--user-data-dir=profile", "--window-size=1280,900", "--dump-dom",
                         "file://" + folder.write("page.html", page).string()}};
    if (geteuid() == 0) chromium.arguments.emplace_back("--no-sandbox");
    const Outcome outcome = Process(chromium, folder).finish();
    const std::size_t start = outcome.output.find('@') + 1;
    const std::string bytes = outcome.output.substr(start, outcome.output.rfind('@') - start);
    EXPECT_NE(start, 0) << outcome.errors;
    nlohmann::json seen =
        nlohmann::json::parse(nlohmann::json::parse("[" + bytes + "]").get<std::vector<char>>());
    EXPECT_EQ(seen["faults"], nlohmann::json::array());
    return seen;
}

TEST(Page, ShowsACreditLoopFirstAndKeepsHostileNamesAsText) {
    const Fabric fabric = hostile_fabric();
    Tables tables = shortest_path_tables(fabric);
    tables.unicast.set(switch_named(fabric, kHostileSwitch), lid_named(fabric, kHostileHost), kNoPort);
    std::string page = report_page(survey_fabric(kHostileSwitch, fabric, &tables));
    page += charts_svg(
        {{kHostileSwitch, kHostileHost, kHostileHost, {{kHostileSwitch, kHostileHost, {{1, 1}}}}}});
    const nlohmann::json seen = in_browser(page, R"(return {
        pwned: "pwned" in window, scripts: all("script").length, injected: all("img, [onerror], [onclick]").length,
        verdict: text(".verdict strong"), verdictTop: all(".verdict")[0].getBoundingClientRect().top,
        loopCables: all("g[data-layer=loop] path").length, links: text("td a"), charts: text(".chart text"),
        brokenLinks: all("a").filter((a) => !document.getElementById(a.hash.slice(1))).length };)");
    EXPECT_EQ(seen["pwned"], false);
    EXPECT_EQ(seen["scripts"], 3);
    EXPECT_EQ(seen["injected"], 0);
    EXPECT_THAT(seen["verdict"], StartsWith("Unsafe: 6 host pairs lost; host traffic can deadlock"));
    EXPECT_LT(seen["verdictTop"], 100);
    EXPECT_EQ(seen["loopCables"], 5);
    EXPECT_THAT(seen["links"], HasSubstr(kHostileSwitch));
    EXPECT_THAT(seen["charts"], HasSubstr(kHostileSwitch));
    EXPECT_EQ(seen["brokenLinks"], 0);
}

TEST(Page, ComparesTwoThousandHostsAndFindsOneOfThem) {
    const Fabric intact(generate("xgft:12,12,14:1,6,6"));
    const Fabric damaged(generate("xgft:12,12,14:1,6,6", {.cut = 4}));
    const Tables old_tables = shortest_path_tables(intact);
    const Tables new_tables = shortest_path_tables(damaged);
    const Survey before = survey_fabric("old", intact, &old_tables);
    const Survey after = survey_fabric("new", damaged, &new_tables);
    const TablesDiff diff = diff_tables({intact, old_tables, before.routing->verdict},
                                        {damaged, new_tables, after.routing->verdict});
    const nlohmann::json seen = in_browser(comparison_page(before, after, diff), R"(
        const figure = all("figure")[1], frame = all("#after")[0].getBoundingClientRect();
        const boxes = all("#after .switch rect").map((node) => node.getBoundingClientRect());
        const search = figure.querySelector("input[type=search]");
        search.value = "NODE02015";
        search.dispatchEvent(new Event("input"));
        figure.querySelector("input[data-layer=missing]").click();
        figure.querySelector("button").click();
        return {
            verdicts: all(".verdict.safe").length, page: document.body.innerText, switches: boxes.length,
            smallest: Math.min(...boxes.map((box) => box.width)),
            outside: boxes.filter((box) => box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom).length,
            overflow: document.documentElement.scrollWidth > innerWidth,
            missing: all("#after .off[data-layer=missing] path").length,
            found: text("#after .chosen title"), nearby: all("#after .switch.near").length,
            zoom: all("#after .switch rect")[0].getBoundingClientRect().width / boxes[0].width };)");
    EXPECT_EQ(seen["verdicts"], 2);
    EXPECT_THAT(seen["page"], HasSubstr("4 cables lost"));
    EXPECT_THAT(seen["page"], HasSubstr("4 missing cables"));
    EXPECT_EQ(seen["switches"], 168 + 84 + 36);
    EXPECT_GT(seen["smallest"], 4);
    EXPECT_EQ(seen["outside"], 0);
    EXPECT_EQ(seen["overflow"], false);
    EXPECT_EQ(seen["missing"], 4);
    EXPECT_THAT(seen["found"], StartsWith("\"leaf-167\""));
    EXPECT_EQ(seen["nearby"], 7);
    EXPECT_NEAR(seen["zoom"], 2, 0.1);
}

TEST(Page, NeedsNeitherTablesNorSwitches) {
    EXPECT_THAT(report_page(survey_fabric("", Sketch::tree(2, 3, 2).build(), nullptr)),
                HasSubstr("Cabling only"));
    const Fabric empty;
    const Tables tables = shortest_path_tables(empty);
    EXPECT_THAT(report_page(survey_fabric("", empty, &tables)), HasSubstr("has no switch"));
}

}  // namespace
}  // namespace ibweave::report
