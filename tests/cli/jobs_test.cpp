// The commands that take jobs.
#include "generators/generate.h"
#include "tests/cli/tool.h"
#include "tests/support/workloads.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Jobs : public Tool {
protected:
    Jobs() {
        printed(0, {"gen", kSpec, "-o", "fabric.net"});
        printed(0, {"route", "fabric.net", "-o", "uniform"});
        folder_.write("jobs", job_list_text(scattered_job_list(Fabric(generate(kSpec)), 1)));
    }

    // Both jobs cross the one cable.
    void save_two_that_meet() {
        save("pair", Routed(Sketch().hosts("A", 2).hosts("B", 2).cable("A", "B")));
        folder_.write("two", "<b>1\x1b A-h0,B-h0\n2 A-h1,B-h1\n");
    }

    static constexpr const char* kSpec = "rails:8,2,6,4";
};

TEST_F(Jobs, ForetellsWhatRouteGivesThem) {
    const nlohmann::json before = json(0, {"jobs", "uniform", "--jobs-file", "jobs"});
    const nlohmann::json routed = json(0, {"route", "fabric.net", "--jobs-file", "jobs", "-o", "fitted"});
    EXPECT_LT(before["now"]["ring"]["mean"], 0.8);
    EXPECT_EQ(routed["known_traffic"]["ring"]["slowest"], 1);
    EXPECT_EQ(before["if_routed"], routed["known_traffic"]);
    EXPECT_EQ(json(0, {"jobs", "fitted", "--jobs-file", "jobs"})["now"], routed["known_traffic"]);
    EXPECT_EQ(json(0, {"jobs", "fabric.net", "--jobs-file", "jobs"})["now"], before["now"]);
    EXPECT_EQ(before["jobs"][0]["rails"], 2);
}

TEST_F(Jobs, NamesTheBusiestCableAndWhoSharesIt) {
    save_two_that_meet();
    EXPECT_THAT(
        printed(0, {"jobs", "pair", "--jobs-file", "two", "--job", "2"}),
        AllOf(HasSubstr("Ring        50%; routed for the jobs 50%"), HasSubstr(" port 3 to "),
              HasSubstr("offered 2.00 times its rate, and shared with job <b>1"), Not(HasSubstr("\x1b"))));
    const nlohmann::json alone = json(0, {"jobs", "pair", "--hosts", "A-h[0-1],B-h0"})["jobs"][0];
    EXPECT_EQ(alone["servers"], 3);
    EXPECT_EQ(alone["ring"]["bandwidth"], 1);
}

TEST_F(Jobs, ExitsWithOneIfARouteIsLostAndTwoOnBadInput) {
    Routed broken(Sketch().hosts("A", 1).hosts("B", 1).cable("A", "B"));
    broken.set_entry("A", "B-h0", kNoPort);
    save("broken", broken);
    EXPECT_THAT(printed(1, {"jobs", "broken", "--hosts", "A-h0,B-h0"}), HasSubstr("do not arrive"));
    EXPECT_THAT(printed(2, {"jobs", "uniform"}), HasSubstr("--jobs-file or --hosts"));
    EXPECT_THAT(printed(2, {"jobs", "uniform", "--hosts", "n[0-99999999999]"}), HasSubstr("limit"));
    EXPECT_THAT(printed(2, {"jobs", "uniform", "--hosts", "nobody"}), HasSubstr("no server"));
    EXPECT_THAT(printed(2, {"jobs", "uniform", "--jobs-file", "jobs", "--job", "x"}),
                HasSubstr("no running job"));
    EXPECT_THAT(printed(2, {"jobs", "uniform", "--jobs-file", "jobs", "--rank-order", "-"}),
                HasSubstr("one job"));
    EXPECT_THAT(printed(2, {"route", "fabric.net", "--jobs-file", "absent"}), HasSubstr("absent"));
}

TEST_F(Jobs, WritesAHostFileThatKeepsItsPromise) {
    save("line", Routed(Sketch().hosts("A", 2).hosts("B", 2).cable("A", "B")));
    const nlohmann::json answer = json(0, {"jobs", "line", "--hosts", "A-h0,B-h0,A-h1,B-h1", "--rank-order",
                                           "hosts", "--ranks-per-server", "2"});
    EXPECT_EQ(answer["now"]["ring"]["mean"], 0.5);
    EXPECT_EQ(answer["rank_order"]["ring_bandwidth"], 1);
    std::string hosts = folder_.read("hosts");
    EXPECT_EQ(hosts, "A-h0\nA-h0\nA-h1\nA-h1\nB-h0\nB-h0\nB-h1\nB-h1\n");
    std::ranges::replace(hosts, '\n', ',');
    EXPECT_EQ(json(0, {"jobs", "line", "--hosts", hosts})["now"]["ring"]["mean"], 1);
}

TEST_F(Jobs, RouteWarnsOfAnUnknownHostAndUsesTheRest) {
    save_two_that_meet();
    folder_.write("flows", "A-h0 B-h0\nA-h1 nobody\nA-h1 B-h1 0.25\n");
    const Outcome outcome = run({"route", "pair", "--traffic-file", "flows"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr("flows:2: "));
    EXPECT_THAT(outcome.output, HasSubstr("2 flows: 80% of what they offer (the slowest 80%, bound 80%)"));
}

TEST_F(Jobs, RunFasterInTheSimulatorOnTablesThatAreFittedToThem) {
    printed(0, {"route", "fabric.net", "--jobs-file", "jobs", "-o", "fitted"});
    const auto delivered = [&](const char* tables) {
        return json(0, {"simulate", tables, "--jobs-file", "jobs"})["runs"][0]["all"]["throughput"]
            .get<double>();
    };
    EXPECT_GT(delivered("fitted"), 0.9);
    EXPECT_LT(delivered("uniform"), 0.8);
}

TEST_F(Jobs, StayTextInTheReport) {
    save_two_that_meet();
    printed(0, {"report", "pair", "--jobs-file", "two", "-o", "page.html"});
    EXPECT_THAT(folder_.read("page.html"), AllOf(HasSubstr("&#60;b&#62;1"), Not(HasSubstr("<b>1"))));
}

}  // namespace
}  // namespace ibweave
