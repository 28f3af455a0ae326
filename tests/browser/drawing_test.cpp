// Choosing, zooming, the keys, and links into the drawing.
#include "generators/generate.h"
#include "tests/browser/reader.h"

namespace ibweave::report {
namespace {

using Drawing = Reader;

TEST_F(Drawing, KeepsTheChosenSwitchInViewWhileZooming) {
    open(Routed(generate("xgft:2,24:1,1")));
    find("leaf-23");
    const double whole = value("zoomOf()");
    press("+");
    click("one('button[aria-label=\"Zoom in\"]')");
    press("+");
    EXPECT_NEAR(value("zoomOf()").get<double>() / whole, 8, 0.1);
    EXPECT_EQ(value("isOnScreen(drawn('leaf-23'))"), true);
    EXPECT_EQ(value("isOnScreen(drawn('leaf-0'))"), false);

    click("one('#busiest summary')");
    click("link('leaf-0', '#busiest')");
    EXPECT_EQ(value("isOnScreen(one('.chosen rect')) && !isOnScreen(drawn('leaf-23'))"), true);
    EXPECT_NEAR(value("zoomOf()").get<double>() / whole, 8, 0.1);
    press("0");
    EXPECT_NEAR(value("zoomOf()"), whole, 0.01);
}

TEST_F(Drawing, PansByArrowKeysAndByDraggingAndClearsOnEscape) {
    open(Routed(Sketch::tree(3, 5, 2)));
    click("drawn('L2')");
    EXPECT_THAT(texts(".switch.near > :last-child"), testing::UnorderedElementsAre("L2", "S0", "S1", "S2"));
    EXPECT_EQ(texts(".ports tbody tr").size(), 5);
    press("+");
    const auto position = [](const std::string& axis) -> double {
        return value("drawn('L2').getBoundingClientRect()." + axis);
    };
    const double x = position("x"), y = position("y");
    press("ArrowRight");
    press("ArrowUp");
    EXPECT_LT(position("x"), x - 50);
    EXPECT_GT(position("y"), y + 20);
    press("ArrowLeft");
    EXPECT_NEAR(position("x"), x, 1);

    for (const auto& [type, at] :
         {std::pair{"mousePressed", 600}, {"mouseMoved", 700}, {"mouseReleased", 700}}) {
        browser().call("Input.dispatchMouseEvent",
                       {{"type", type}, {"x", at}, {"y", 450}, {"button", "left"}, {"clickCount", 1}});
    }
    EXPECT_NEAR(position("x"), x + 100, 1);
    EXPECT_EQ(texts(".chosen").size(), 1);
    press("Escape");
    EXPECT_THAT(texts(".chosen, .focused, .ports:not([hidden])"), IsEmpty());
    press("/");
    EXPECT_EQ(value("document.activeElement.type + document.activeElement.value"), "search");
}

TEST_F(Drawing, BackReturnsToTheRow) {
    open(Routed(Sketch::tree(4, 8, 2)));
    click("one('#busiest summary')");
    for (const std::string row : {"40", "3"}) {
        const std::string link = "all('#busiest tbody tr')[" + row + "].querySelector('a')";
        click(link);
        EXPECT_EQ(value("isOnScreen(one('.chosen rect')) && !isOnScreen(" + link + ")"), true);
        go_back();
        EXPECT_EQ(value(fmt::format("isOnScreen({0}) && document.activeElement === {0}", link)), true) << row;
    }
}

TEST_F(Drawing, MarksTheBusiestLinkWithItsPorts) {
    Routed routed(modern(Sketch::tree(2, 4, 2).plan()));
    for (const char* host : {"L0-h0", "L0-h1", "L2-h0", "L2-h1", "L3-h0", "L3-h1"})
        routed.send("L1", host, "S1");
    open(routed);
    click("link('busiest link', '.verdict')");
    const std::string words = "L1 port 4 [1/4/1] to S1 port 2 [1/2/1]: 4xNDR; load 12";
    EXPECT_THAT(text("output"), StartsWith(words));
    EXPECT_THAT(texts(".tags text"), ElementsAre("S1 port 2 [1/2/1]", "L1 port 4 [1/4/1]"));
    EXPECT_EQ(value("all('.halos path').length + ' ' + all('.band .near').length"), "1 1");
    EXPECT_EQ(value("all('.tags rect').every(isOnScreen)"), true);

    value("void (window.busiest = one('.band .near'))");
    press("Escape");
    hover("busiest");
    EXPECT_THAT(text("output"), HasSubstr("port 4 [1/4/1]"));
}

TEST_F(Drawing, OpensAtThePartThatTheAddressNames) {
    const Fabric fabric = Sketch::tree(2, 3, 1).build();
    browser().open(report_page(survey_fabric("", fabric, nullptr), ""), "#fabric-node-1");
    EXPECT_THAT(text("output"), StartsWith("L0-h0 "));
}

TEST_F(Drawing, FaultMarksStayWhenASwitchIsChosen) {
    FabricPlan plan = modern(Sketch::ring(5, 3).plan());
    plan.cables.front().rate.width = plan.cables.back().rate.width = 1;
    open(Routed(plan));
    const std::string looks =
        "all('.fault > *').map(getComputedStyle).map((is) => is.strokeOpacity + is.fillOpacity + is.opacity)";
    const nlohmann::json unchosen = value(looks);
    EXPECT_EQ(value("all('[data-layer=slow] > *').length + ' ' + all('g[data-layer=loop] path').length"),
              "2 5");
    for (const std::string name : {"R0", "R2"}) {
        click("drawn('" + name + "')");
        EXPECT_LT(value("Number(getComputedStyle(one('.band > :not(.near)')).strokeOpacity)"), 0.1);
        EXPECT_EQ(value(looks), unchosen);
    }
    click("one('input[data-layer=loop]')");
    EXPECT_EQ(value("getComputedStyle(one('g[data-layer=loop]')).display"), "none");
}

TEST_F(Drawing, ShowsAMissingCableAsInferredWithItsPorts) {
    open(Routed(modern(Sketch::tree(3, 5, 2).cut("L3", "S1").plan())));
    EXPECT_THAT(text(".verdict"), AllOf(HasSubstr("1 missing cable (inferred, as are the ports)"),
                                        HasSubstr("leaves (inferred)")));
    EXPECT_THAT(text(".legend"), HasSubstr("missing (inferred)"));
    click("link('port 4 [1/4/1]', '#cabling')");
    EXPECT_EQ(text("output"),
              "1 missing cable (inferred), likely from L3 port 4 [1/4/1] to S1 port 4 [1/4/1]");
    EXPECT_EQ(
        value("one('.halos path').getAttribute('d') === one('g[data-layer=missing] path').getAttribute('d')"),
        true);
}

}  // namespace
}  // namespace ibweave::report
