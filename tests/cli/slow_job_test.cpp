// `jobs --job` finds each planted cause, and all commands give one account of a fabric.
#include <fmt/format.h>

#include "formats/counters/pm_sections.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/cli/tool.h"
#include "tests/formats/samples.h"
#include "tests/support/port_loads.h"

namespace ibweave {
namespace {

using testing::Not;

// Job 1 has the first four servers of each of the first two units.
class SlowJob : public Tool {
protected:
    SlowJob() { folder_.write("jobs", "1 node0000[0-3],node000[08-11]\n"); }

    Cable& cable_of(const std::string& adapter) {
        return *std::ranges::find_if(plan, [&](const Cable& cable) {
            return nodes[cable.a.node].description == adapter || nodes[cable.b.node].description == adapter;
        });
    }
    CableEnd& leaf_end_of(const std::string& adapter) {
        Cable& cable = cable_of(adapter);
        return nodes[cable.a.node].kind == NodeKind::Switch ? cable.a : cable.b;
    }
    void unplug(const std::string& adapter) {
        whole = without(whole, {}, {CableId(&cable_of(adapter) - plan.data())});
    }

    // As two dumps would leave them.
    void dump(const PortLoads& loads = {},
              const std::function<void(const Sides&, CounterSample&, double)>& spoil = nullptr) {
        folder_.write("fabric", ibnetdiscover_text(whole));
        for (const auto& [name, seconds] : {std::pair("first", 100), std::pair("later", 110)}) {
            printed(0, {"route", "fabric", "-o", name});
            const Fabric fabric(whole);
            const Sides sides(fabric);
            Warnings warnings;
            CounterSample sample =
                loads.sample(sides, read_tables(folder_.path() / name, fabric, warnings).unicast, seconds);
            if (spoil) spoil(sides, sample, seconds);
            folder_.write(std::string(name) + "/port-counters.csv", counters_text(sides, sample));
        }
    }

    // By the command of docs/tasks/slow-job.md.
    void expect_first_cause(const std::string& place, const std::string& kind, const std::string& words) {
        const std::vector<std::string> command{"jobs",        "first", "--counters", "later",
                                               "--jobs-file", "jobs",  "--job",      "1"};
        job = Tool::json(0, command)["jobs"].at(0);
        EXPECT_EQ(job["verdict"], place);
        EXPECT_EQ(job["causes"].at(0)["kind"], kind);
        EXPECT_THAT(
            printed(0, command),
            testing::ContainsRegex((place == "node" ? "\n  NODE: [^\n]*" : "\n  FABRIC: [^\n]*") + words));
    }

    double simulated_bandwidth() const {
        return Tool::json(0, {"simulate", "first", "--jobs-file", "jobs", "--collective", "allreduce",
                              "--sizes", "4M"})
            .flatten()
            .at("/runs/0/mean_busbw");
    }

    FabricPlan whole = generate("rails:8,4,3,8");
    ListBy<CableId, Cable>& plan = whole.cables;
    ListBy<NodeId, Node>& nodes = whole.nodes;
    nlohmann::json job;
};

TEST_F(SlowJob, AHealthyOneHasNoCause) {
    dump();
    EXPECT_THAT(
        printed(0, {"jobs", "first", "--counters", "later", "--jobs-file", "jobs"}),
        AllOf(HasSubstr("NO CAUSE FOUND"), HasSubstr("Ring       100%"), Not(HasSubstr("Not checked"))));
    EXPECT_THAT(printed(0, {"jobs", "fabric", "--jobs-file", "jobs"}),
                HasSubstr("Not checked: bad cables and slow hosts"));
}

TEST_F(SlowJob, ASlowAdapterSetsThePaceAsInTheSimulator) {
    dump();
    const double healthy = simulated_bandwidth();
    cable_of("node00002 HCA-3").rate.width = 1;
    dump();
    expect_first_cause("node", "slow_link", "node00002 HCA-3.* runs at 1xSDR, not 4xSDR");
    EXPECT_EQ(job["ring"]["bandwidth"], 0.25);
    EXPECT_EQ(job["ring"]["busiest_cable"]["from"]["name"], "node00002 HCA-3");
    EXPECT_NEAR(simulated_bandwidth() / healthy, 0.25, 0.03);
}

TEST_F(SlowJob, AMissingRailHalvesItAsInTheSimulator) {
    dump();
    const double healthy = simulated_bandwidth();
    unplug("node00002 HCA-3");
    dump();
    expect_first_cause("node", "rail", "\"node00002\" has 3 of 4 adapters: HCA-3 is missing");
    EXPECT_EQ(job["ring"]["bandwidth"], 0.5);
    EXPECT_NEAR(simulated_bandwidth() / healthy, 0.5, 0.06);
    EXPECT_EQ(Tool::json(1, {"cabling", "fabric"})["missing_rails"].at(0)["server"], "node00002");
}

TEST_F(SlowJob, AFaultThatIsExpectedStillSlowsIt) {
    cable_of("node00001 HCA-3").rate.width = 1;
    const auto slowed_in_report = [&] {
        dump();
        const nlohmann::json findings =
            json(0, {"report", "first", "--jobs-file", "jobs", "--expected", "fabric"})["findings"];
        EXPECT_EQ(findings.size(), 1);
        return findings.at(0)["faults"].at(0).get<std::string>();
    };
    EXPECT_THAT(slowed_in_report(), HasSubstr("runs at 1xSDR"));
    unplug("node00001 HCA-3");
    EXPECT_THAT(slowed_in_report(), HasSubstr("has 3 of 4 adapters"));
}

TEST_F(SlowJob, CrossedRailsAreNamed) {
    std::swap(leaf_end_of("node00009 HCA-1"), leaf_end_of("node00009 HCA-2"));
    dump();
    expect_first_cause("node", "rail", "node00009 HCA-[12].* a leaf for the rail of HCA-[12]");
    EXPECT_EQ(Tool::json(1, {"cabling", "fabric"})["crossed_rails"].size(), 2);
}

TEST_F(SlowJob, ABadCableCountsOnlyOnItsRoutes) {
    dump({.faults = {{"node00020 HCA-1", "unit-2-rail-0"}}});
    EXPECT_THAT(printed(0, {"jobs", "first", "--jobs-file", "jobs"}),
                AllOf(HasSubstr("NO CAUSE FOUND"), HasSubstr("1 bad cable; see")));
    PortLoads loads;
    for (unsigned spine = 0; spine < 8; ++spine)
        loads.faults.push_back({"unit-0-rail-1", fmt::format("spine-{}", spine)});
    dump(loads);
    expect_first_cause("fabric", "bad_cable", "unit-0-rail-1.*symbol errors");
}

TEST_F(SlowJob, ASlowHostShowsInRatesAndInTotals) {
    PortLoads loads;
    for (const auto& [from, to] : {std::pair(0, 1), {1, 2}, {2, 3}, {3, 0}})
        loads.flows.push_back(
            {fmt::format("node0000{} HCA-1", from), fmt::format("node0000{} HCA-1", to), 0.3});
    dump(loads, [](const Sides& sides, CounterSample& sample, double seconds) {
        const SideId port = side_between(sides, "unit-0-rail-0", "node00001 HCA-1");
        sample.ports[port].counters[Counter::XmitWait].value =
            0.7 * seconds * WaitTicks(sides).per_second(port);
    });
    expect_first_cause("node", "slow_host", "slow host \"node00001 HCA-1\"");
    EXPECT_THAT(printed(0, {"jobs", "first", "--jobs-file", "jobs"}),
                HasSubstr("NODE: slow host \"node00001 HCA-1\""));
}

TEST_F(SlowJob, ANeighbourComesBeforeItsOwnRoutes) {
    whole = generate("xgft:8,3:1,1");
    folder_.write("jobs", "1 node00000,node00008\n2 node00001,node00009\n");
    dump();
    expect_first_cause("fabric", "neighbour", "with job 2 \\(1.00\\)");
    folder_.write("jobs", "1 node00000,node00008,node00001,node00009\n");
    expect_first_cause("fabric", "routes", "the routes of its own ring meet");
}

TEST_F(SlowJob, EveryCommandShowsAPartOfOneList) {
    std::swap(leaf_end_of("node00009 HCA-1"), leaf_end_of("node00009 HCA-2"));
    cable_of("node00002 HCA-3").rate.width = 1;
    unplug("node00010 HCA-4");
    const auto joins_switches = [&](const Cable& cable) {
        return nodes[cable.a.node].kind == nodes[cable.b.node].kind;
    };
    whole = without(whole, {}, {CableId(std::ranges::find_if(plan, joins_switches) - plan.begin())});
    dump({.faults = {{"node00020 HCA-1", "unit-2-rail-0"}}});

    const std::vector<std::string> report{"report", "first", "--jobs-file", "jobs"};
    const nlohmann::json all = Tool::json(0, report)["findings"];
    ASSERT_EQ(all.size(), 6) << all;
    const std::string page = replaced(folder_.read("report.html"), "&#39;", "'");
    for (const auto& [status, command] :
         std::vector<std::pair<int, std::vector<std::string>>>{{0, report},
                                                               {0, {"jobs", "first", "--jobs-file", "jobs"}},
                                                               {0, {"verify", "first"}},
                                                               {1, {"cabling", "first"}},
                                                               {1, {"counters", "first"}},
                                                               {0, {"diff", "first", "first"}}}) {
        SCOPED_TRACE(command[0]);
        nlohmann::json expected = all;
        if (command.back() != "jobs") expected.erase(expected.size() - 1);
        EXPECT_EQ(Tool::json(status, command)["findings"], expected);
        const std::string text = printed(status, command);
        for (const nlohmann::json& finding : expected) {
            EXPECT_THAT(text, HasSubstr(finding["title"].get<std::string>()));
            EXPECT_THAT(page, HasSubstr("<h3>" + finding["title"].get<std::string>()));
        }
    }
}

using OneAccount = Tool;

TEST_F(OneAccount, TheReportHasTheSwapsStraysAndShortfallsOfCabling) {
    FabricPlan swapped = Sketch::tree(4, 6, 2).plan();
    std::swap(swapped.cables.back().b, swapped.cables.rbegin()[7].b);
    for (const FabricPlan& plan : {swapped, Sketch::tree(4, 6, 2).cable("S0", "spare").plan(),
                                   generate("kns:6,2,2", {.cut = 4, .seed = 1})}) {
        folder_.write("fabric", ibnetdiscover_text(plan));
        const nlohmann::json found = json(1, {"cabling", "fabric"})["findings"];
        EXPECT_EQ(json(0, {"report", "fabric"})["findings"], found);
        for (const nlohmann::json& finding : found)
            EXPECT_THAT(folder_.read("report.html"), HasSubstr("<h3>" + finding["title"].get<std::string>()));
    }
    EXPECT_THAT(folder_.read("report.html"), HasSubstr("switches lack uplinks"));
}

TEST_F(OneAccount, ThePageOfAChangeHasTheDarkPairsOfDiff) {
    save("shortest", Routed(generate("torus:5,5:2")));
    printed(0, {"route", "shortest", "-o", "weave"});
    const nlohmann::json difference = json(1, {"diff", "shortest", "weave"});
    const nlohmann::json dark = difference["findings"].at(0);
    EXPECT_EQ(dark["count"], difference["plan"]["dark_pairs"]);
    EXPECT_EQ(json(0, {"report", "shortest", "--after", "weave"})["findings"].at(0), dark);
    EXPECT_THAT(folder_.read("report.html"), HasSubstr(dark["title"].get<std::string>()));
}

}  // namespace
}  // namespace ibweave
