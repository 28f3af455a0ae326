// The page in the windows of a desk, a tablet and a phone.
#include "tests/browser/reader.h"
#include "tests/support/port_loads.h"

namespace ibweave::report {
namespace {

class AtWidth : public Reader, public testing::WithParamInterface<int> {
protected:
    AtWidth() { resize(GetParam()); }

    void TearDown() override {
        Reader::TearDown();
        resize(1280);
    }

    static void resize(int width) {
        browser().call("Emulation.setDeviceMetricsOverride",
                       {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
    }

    // Two jobs, 41 and 42, share the one spine.
    void open_jobs() {
        Workload workload;
        for (const std::string host : {"h0", "h1"}) {
            Job& job = workload.jobs.emplace_back(Job{host == "h0" ? "41" : "42", {}});
            for (const std::string leaf : {"L0-", "L1-"})
                job.servers.push_back({"", {endpoint_named(routed.fabric, leaf + host)}});
        }
        Survey survey = survey_fabric("today", routed.fabric, &routed.tables);
        survey.run(workload, routed.tables);
        browser().open(report_page(survey, ""));
    }

    const Routed routed{modern(Sketch::tree(1, 2, 2).adapter("gpu7 mlx5_0", "L1").plan())};
};

INSTANTIATE_TEST_SUITE_P(, AtWidth, testing::Values(1280, 640, 390));

TEST_P(AtWidth, CaptionsAndNamesCanBeRead) {
    FabricPlan plan = modern(Sketch::tree(2, 3, 2).plan());
    for (Node& node : plan.nodes) node.description = "MF0;hall-2-" + node.description + ":MQM9700/U1";
    open(Routed(plan));
    find("hall-2-L1");
    EXPECT_GT(value("one('output').clientWidth"), 300);
    EXPECT_EQ(
        value("isOnScreen(one('output')) && one('output').scrollHeight <= one('output').clientHeight + 1"),
        true);
    EXPECT_GT(value("one('.fabric').clientWidth"), 340);
    EXPECT_THAT(value("all('td .name, td.name').filter((name) => name.checkVisibility()).map((name) => "
                      "name.getBoundingClientRect().width)"),
                AllOf(Not(IsEmpty()), testing::Each(testing::Gt(90))));
}

TEST_P(AtWidth, AJobsBusiestCableNamesThoseThatShareIt) {
    open_jobs();
    EXPECT_THAT(text("#jobs tbody tr:first-child"), HasSubstr("2.00 with job 42 (1.00)"));
    click("link('2.00', '#jobs')");
    EXPECT_THAT(text("output"), HasSubstr("in rings: job 41 (1.00), job 42 (1.00)"));
}

TEST_P(AtWidth, SearchTakesWhatMessagesAndSchedulersWrite) {
    open_jobs();
    for (const auto& [query, found] : {std::pair("42", "Job 42: "),
                                       {"job 41", "Job 41: "},
                                       {"\"gpu7 mlx5_0\"", "gpu7 mlx5_0 "},
                                       {"'L1'", "L1 ("},
                                       {"L1:3", "L1 port 3 "},
                                       {"\"L1\" port 3", "L1 port 3 "},
                                       {"L1:1/3/1", "L1 port 3 "},
                                       {"gpu7.hall.example", "gpu7 mlx5_0 "}}) {
        find(query);
        EXPECT_THAT(text("output"), HasSubstr(found)) << query;
    }
}

TEST_P(AtWidth, KeysReachTheSearchBoxAndEachRow) {
    open_jobs();
    press("/");
    EXPECT_EQ(value("document.activeElement.type + document.activeElement.value"), "search");
    find("\"S0\"");
    for (int step = 0; step < 9 && value("document.activeElement.tagName") != "TR"; ++step) press("Tab");
    press("ArrowDown");
    press("Enter");
    EXPECT_THAT(text("output"), StartsWith("S0 port 2 "));
}

TEST_P(AtWidth, BeforeAndAfterStayApartAndBackShowsWhatTheAddressNames) {
    open(Routed(Sketch::tree(2, 3, 2)), Routed(Sketch::tree(2, 3, 2).cut("L1", "S0")));
    const std::string state =
        "location.hash.split('-')[0] + all('figure').map((each) => each.querySelectorAll('.chosen').length)";
    click("link('busiest link', '.verdict')");
    EXPECT_EQ(value("all('.side').filter(isOnScreen)[0].textContent"), "Before");
    click("link('busiest link', '.verdict:last-child')");
    EXPECT_EQ(value("isOnScreen(one('.side.after'))"), true);
    EXPECT_THAT(texts("output"), ElementsAre(StartsWith("Click"), StartsWith("After: ")));
    EXPECT_EQ(value(state), "#after0,2");
    go_back();
    EXPECT_EQ(value(state), "#before2,0");
    go_back();
    EXPECT_EQ(value(state), "0,0");
    // As when the browser restores the form of a page that was left.
    value("one('input[data-layer]').checked = false, dispatchEvent(new Event('pageshow'))");
    EXPECT_EQ(value("getComputedStyle(one('g[data-layer]')).display"), "none");
}

TEST_P(AtWidth, NothingIsBetterIfPairsGoDarkOnTheWay) {
    const Routed loop(Sketch::ring(5, 2)), line(Sketch::ring(5, 2).cut("R4", "R0"));
    const Survey then = survey_fabric("old", loop.fabric, &loop.tables);
    Survey now = survey_fabric("new", line.fabric, &line.tables);
    now.dark_pairs = 12;
    browser().open(comparison_page(
        then, now,
        diff_tables({loop.fabric, loop.tables, *then.verdict}, {line.fabric, line.tables, *now.verdict}),
        ""));
    EXPECT_THAT(text(".verdict.caution"), HasSubstr("12 host pairs go dark"));
    EXPECT_THAT(text(".figures"), AllOf(testing::ContainsRegex("Dark host pairs[^0-9]*12\\s*worse"),
                                        Not(testing::ContainsRegex("\tbetter|: better"))));
}

TEST_P(AtWidth, TheCountersRankOnlyWaitsThatMatterAndTheCablingKnowsOfThem) {
    const Sides sides(routed.fabric);
    const auto at = [&](double seconds) {
        CounterSample sample =
            PortLoads{.faults = {{"L0", "S0"}}}.sample(sides, routed.tables.unicast, seconds);
        sample.ports[side_between(sides, "L0-h0", "L0")].counters[Counter::XmitWait].value = 1ULL << 40;
        sample.ports[side_between(sides, "L0-h1", "L0")].counters[Counter::XmitWait].value = 4000 * seconds;
        return sample;
    };
    Survey survey = survey_fabric("today", routed.fabric, &routed.tables);
    survey.diagnose(sides, counters::activity_between(sides, at(1), at(2)), &routed.tables);
    browser().open(report_page(survey, ""));
    EXPECT_THAT(text("#counters"),
                AllOf(HasSubstr("waited most in all"), HasSubstr("L0-h0"), Not(HasSubstr("L0-h1"))));
    EXPECT_THAT(text("#cabling"), HasSubstr("but the counters show cables with errors"));
}

}  // namespace
}  // namespace ibweave::report
