// What the page says, as a browser shows it.
#include "report/chart.h"
#include "tests/browser/reader.h"
#include "tests/report/hostile.h"

namespace ibweave::report {
namespace {

class Page : public Reader {
protected:
    // The cells after its name.
    static std::vector<std::string> figure(const std::string& name) {
        return value("[...all('.figures tr').find((row) => row.innerText.startsWith('" + name +
                     "')).cells].slice(1).map((cell) => cell.innerText)");
    }

    // A ring, with no route over the cable between the two.
    static Routed ring_avoiding(const std::string& a, const std::string& b) {
        Routed routed(Sketch::ring(5, 2));
        routed.tables = shortest_path_tables(Sketch::ring(5, 2).cut(a, b).build());
        return routed;
    }
};

TEST_F(Page, KeepsHostileNamesAndLabelsAsText) {
    FabricPlan plan = hostile_fabric().plan();
    for (Node& node : plan.nodes) {
        for (const Port port : {Port{1}, Port{2}})
            node.port_labels[port] = "</script><!--<img src=x onerror=pwned=1>";
    }
    Routed routed(plan);
    routed.tables.unicast.set(switch_named(routed.fabric, kHostileSwitch),
                              lid_named(routed.fabric, kHostileHost), kNoPort);
    Survey survey = survey_fabric(kHostileSwitch, routed.fabric, &routed.tables);
    survey.origins = {kHostileSwitch};
    survey.expect(kHostileSwitch, Sketch::ring(5, 1).cable("R1", std::string(kHostileSwitch) + "2").build());
    browser().open(
        report_page(survey, kHostileSwitch) +
        charts_svg(
            {{kHostileSwitch, kHostileHost, kHostileHost, {{kHostileSwitch, kHostileHost, {{1, 1}}}}}}));
    EXPECT_THAT(text(".verdict strong"), StartsWith("UNSAFE: 6 host pairs cannot reach each other"));
    EXPECT_THAT(text("td a"), AllOf(HasSubstr(kHostileSwitch), HasSubstr("port 2 [</script><!--<img")));
    EXPECT_THAT(text(".chart text"), HasSubstr(kHostileSwitch));

    find("pwned");
    EXPECT_THAT(text(".results"),
                AllOf(HasSubstr(kHostileSwitch), HasSubstr(R"(\x1b\xff" onclick="pwned=1\)")));
    for (int step = 0; step < 2; ++step) {
        press("Enter");
        EXPECT_THAT(text(".ports"), HasSubstr("[</script><!--<img"));
    }
    find("\\[(*");
    EXPECT_EQ(text("output"), "Nothing matches.");
    click("link('port 2 [', '#busiest')");
    EXPECT_THAT(text(".tags"), HasSubstr("[</script><!--<img"));
    EXPECT_EQ(value("'pwned' in window"), false);
    EXPECT_EQ(value("all('script').length + ' ' + all('img, [onerror], [onclick]').length"), "2 0");
}

TEST_F(Page, SaysWhatJudgeSays) {
    Routed unseen(Sketch::tree(2, 2, 2));
    unseen.tables.unseen.adaptive_switches = 2;
    const Routed split(Sketch().hosts("A", 2).hosts("B", 2)), hostless(Sketch().cable("A", "B"));
    for (const Routed* routed : {&std::as_const(unseen), &split, &hostless}) {
        open(*routed);
        EXPECT_EQ(texts(".verdict strong, .unchecked"),
                  judge(routed->fabric, routed->tables, routed->verdict()).lines());
        EXPECT_EQ(texts(".safe").size(), 0);
        EXPECT_EQ(texts(".verdict.caution").size(), routed == &unseen);
        EXPECT_EQ(value("isOnScreen(one('.verdict'))"), true);
    }
    EXPECT_THAT(text("h1"), HasSubstr("2001-02-03 04:05 UTC"));
}

TEST_F(Page, HasOneScaleOnMixedRates) {
    FabricPlan plan =
        modern(Sketch().hosts("A", 2).hosts("B", 2).hosts("C", 2).cable("A", "B").cable("B", "C").plan());
    plan.cables.back().rate.speed = SignallingRate::Hdr;
    open(Routed(plan));
    // 2 times 4 pairs cross the cable of half the rate, whatever the tables.
    EXPECT_THAT(figure("Peak load"), ElementsAre("16"));
    EXPECT_THAT(figure("Lower bound"), ElementsAre("16"));
    EXPECT_THAT(figure("Peak over"), ElementsAre("1.00"));
    EXPECT_THAT(texts("#busiest tbody tr:first-child :is(.word, .number)"),
                ElementsAre(StartsWith("port"), StartsWith("port"), "4xHDR", "8", "16", "1.00"));
}

TEST_F(Page, BreaksNoRateBesideLongNames) {
    FabricPlan plan = modern(Sketch::tree(2, 3, 2).plan());
    for (Node& node : plan.nodes) node.description += std::string(60, 'W');
    open(Routed(plan));
    EXPECT_THAT(value("[...new Set(all('td').filter((cell) => cell.textContent === '4xNDR').map((cell) => {"
                      "  const range = new Range(); range.selectNodeContents(cell); return "
                      "range.getClientRects().length;"
                      "}).filter(Boolean))]"),
                ElementsAre(1));
}

TEST_F(Page, OpensTheFoldThatALinkLeadsTo) {
    // Only two switches have hosts, so only management traffic goes all the way round.
    open(Routed(Sketch::ring(5, 0).hosts("R0", 1).hosts("R1", 1)));
    EXPECT_EQ(value("one('#loops td').checkVisibility()"), false);
    click("link('credit loop', '.verdict')");
    EXPECT_EQ(value("isOnScreen(one('#loops td'))"), true);
}

TEST_F(Page, PraisesNothingWhenPairsAreLost) {
    const Routed before(Sketch::tree(2, 4, 2));
    Routed after(Sketch::tree(2, 4, 2));
    for (const std::string leaf : {"L1", "L2", "L3"}) {
        for (const char* host : {"-h0", "-h1"}) after.set_entry(leaf, leaf + host, kNoPort);
    }
    open(before, after);
    EXPECT_THAT(text(".figures tbody tr:first-child"), StartsWith("Safety"));
    EXPECT_THAT(figure("Safety"), ElementsAre("safe", "42 unreachable host pairs", "worse"));
    EXPECT_THAT(texts(".better"), IsEmpty());
    EXPECT_THAT(text("#changes"),
                AllOf(HasSubstr("42 host pairs can no longer reach"), Not(HasSubstr("rerouted"))));
}

TEST_F(Page, SaysThatADeadlockIsGone) {
    open(Routed(Sketch::ring(5, 2)), Routed(Sketch::ring(5, 2).cut("R4", "R0")));
    EXPECT_THAT(figure("Safety"), ElementsAre("credit loop", "safe", "better"));
    EXPECT_THAT(texts(".worse"), IsEmpty());
    EXPECT_THAT(text("#changes"),
                AllOf(HasSubstr("A deadlock is gone"),
                      testing::ContainsRegex("1 cable lost: R0 0x[0-9a-f]+ port 4 to R4 0x[0-9a-f]+ port 4"),
                      testing::ContainsRegex("[1-9][0-9]* of 75 entries changed"), HasSubstr("In transit")));
    EXPECT_THAT(value("all('.verdict').map((card) => [...card.querySelectorAll('a')].map((a) => "
                      "a.hash.split('-')[0]))"),
                ElementsAre(testing::Each("#before"), testing::Each("#after")));
    click("link('busiest link', '.verdict.safe')");
    EXPECT_EQ(
        value("all('#after .chosen rect').filter(isOnScreen).length + ' ' + all('#before .chosen').length"),
        "2 0");
}

TEST_F(Page, ExplainsALoopInTransit) {
    open(ring_avoiding("R4", "R0"), ring_avoiding("R1", "R2"));
    EXPECT_EQ(texts(".verdict.safe").size(), 2);
    EXPECT_THAT(text("#changes"), HasSubstr("can deadlock, though neither set alone can"));
}

TEST_F(Page, ComparesSafeTablesInPlainFigures) {
    const Routed spread(Sketch::tree(2, 4, 2));
    Routed crowded(Sketch::tree(2, 4, 2));
    for (const std::string from : {"L0", "L1", "L2", "L3"}) {
        for (const EndpointId host : crowded.fabric.hosts()) {
            const std::string& to = crowded.fabric.endpoint_node(host).description;
            if (!to.starts_with(from)) crowded.send(from, to, "S0");
        }
    }
    open(crowded, spread);
    EXPECT_THAT(figure("Peak load"), ElementsAre("12", "6", "50.0% lower: better"));
    EXPECT_THAT(figure("Peak over"), ElementsAre("2.00", "1.00", "50.0% lower: better"));
    open(spread, crowded);
    EXPECT_THAT(figure("Peak load"), ElementsAre("6", "12", "2.0 times as high: worse"));
}

TEST_F(Page, NamesADeadSpineWithItsPorts) {
    const Fabric whole(modern(Sketch::tree(3, 4, 2).plan()));
    const Routed now(without(whole.plan(), {whole.switches()[switch_named(whole, "S1")].node}, {}));
    Survey survey = survey_fabric("now", now.fabric, &now.tables);
    survey.expect("plan", whole);
    browser().open(report_page(survey, ""));
    EXPECT_THAT(text(".verdict.caution"), HasSubstr("1 absent switch: \"S1\""));
    click("link('absent switch')");
    EXPECT_THAT(texts("#cabling td:nth-child(2)"),
                AllOf(testing::SizeIs(4), testing::Each("port 4 [1/4/1]")));
    EXPECT_EQ(value("isOnScreen(one('#cabling td')) && all('[data-layer=absent] circle').length"), 4);
}

}  // namespace
}  // namespace ibweave::report
