// Path2SL as applications and switches see it.
#include <set>

#include "formats/topology/ibnetdiscover.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

class Path2Sl : public testing::Test {
protected:
    void start(std::vector<std::string> options) {
        OpensmSettings settings = watched("path2sl", std::move(options));
        settings.host = node_id(fabric_.endpoint_node(endpoint_named(fabric_, "L0-h0")));
        trial_.emplace(fabric_.plan(), settings);
        sweep_ = routed(*trial_);
    }

    Lid lid(const std::string& name) const { return lid_named(sweep_.fabric, name); }
    unsigned sl(const std::string& from, const std::string& to) {
        return raw(query_path_sl(trial_->sim(), lid(from), lid(to)).value());
    }

    // The SLs from one host to a host on each other leaf, and to every host of one leaf.
    std::set<unsigned> sls_in_use() {
        std::set<unsigned> sls;
        for (unsigned i = 2; i < 8; ++i) sls.insert(sl("L1-h1", fmt::format("L{}-h1", i)));
        for (unsigned i = 0; i < 4; ++i) sls.insert(sl("L1-h1", fmt::format("L2-h{}", i)));
        return sls;
    }

    // smpquery prints tables as cells between bars: the numbers of the nth line that starts with `label`.
    std::vector<unsigned> smpquery_row(const std::string& table, const std::string& label, std::size_t nth) {
        const Port uplink = fabric_.channels()[channel_between(fabric_, "L1", "S0")].port;
        std::istringstream lines(
            trial_->sim()
                .run({"smpquery", table, std::to_string(raw(lid("L1"))), std::to_string(raw(uplink))})
                .output);
        std::vector<unsigned> numbers;
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with(label) || nth-- != 0) continue;
            std::istringstream cells(line.substr(line.find('|') + 1));
            for (std::string cell; std::getline(cells, cell, '|');)
                numbers.push_back(std::stoi(cell, nullptr, 0));
        }
        return numbers;
    }

    Fabric fabric_ = Sketch::tree(2, 8, 4).build();
    std::optional<Trial> trial_;
    RecordedSweep sweep_;
};

TEST_F(Path2Sl, SpreadsPathsOverSymmetricSls) {
    start({"qos TRUE"});
    EXPECT_TRUE(is_safe(sweep_));
    EXPECT_GE(sls_in_use().size(), 4);
    for (const char* other : {"L2-h0", "L3-h1", "L7-h3"}) EXPECT_EQ(sl("L1-h1", other), sl(other, "L1-h1"));
}

TEST_F(Path2Sl, GivesEachSlItsOwnLaneAndEachLaneService) {
    start({"qos TRUE"});
    const std::vector<unsigned> vl_of_sl = smpquery_row("sl2vl", "ports: in  1,", 0);
    ASSERT_EQ(vl_of_sl.size(), kSlCount);
    std::set<unsigned> served;
    for (const std::size_t priority : {0, 1}) {
        const std::vector<unsigned> vls = smpquery_row("vlarb", "VL    :", priority);
        const std::vector<unsigned> weights = smpquery_row("vlarb", "WEIGHT:", priority);
        for (std::size_t i = 0; i < vls.size(); ++i) {
            if (weights.at(i) > 0) served.insert(vls[i]);
        }
    }
    std::set<unsigned> lanes;
    const std::set<unsigned> sls = sls_in_use();
    for (const unsigned used : sls) lanes.insert(vl_of_sl[used]);
    EXPECT_EQ(lanes.size(), sls.size());
    EXPECT_THAT(served, testing::IsSupersetOf(lanes));
}

TEST_F(Path2Sl, KeepsSlZeroToAndFromTheSubnetManagerAndSwitches) {
    start({"qos TRUE"});
    for (const char* other : {"L1-h1", "L2-h3", "L5-h2", "L7-h0"}) {
        EXPECT_EQ(sl("L0-h0", other) + sl(other, "L0-h0") + sl("S1", other) + sl(other, "L3"), 0) << other;
        const Outcome port =
            trial_->sim().run({"smpquery", "portinfo", std::to_string(raw(lid(other))), "1"});
        EXPECT_THAT(port.output, testing::ContainsRegex("\nSMSL:\\.+0\n")) << other;
    }
    const Outcome asked_from_afar = trial_->sim().run(
        {"saquery", "-c"}, node_id(fabric_.endpoint_node(endpoint_named(fabric_, "L7-h0"))));
    EXPECT_THAT(asked_from_afar.output, testing::HasSubstr("SA ClassPortInfo"));
}

TEST_F(Path2Sl, KeepsAPairsSlAcrossAFault) {
    start({"qos TRUE"});
    const RecordedSweep before = sweep_;
    for (const CableId cable : cables_of(fabric_.plan(), "L4")) trial_->unplug(cable);
    sweep_ = rerouted(*trial_);
    for (const char* other : {"L2-h0", "L3-h1", "L5-h2", "L7-h3"}) {
        EXPECT_EQ(sl("L1-h1", other), raw(before.tables.path_sl(lid("L1-h1"), lid(other)))) << other;
    }
}

TEST_F(Path2Sl, LetsTheSlOfAQosPolicyStand) {
    const ScratchFolder files;
    const auto policy = files.write("policy", "qos-ulps\ndefault : 13\nend-qos-ulps\n");
    start({"qos TRUE", "qos_policy_file " + policy.string()});
    EXPECT_THAT(sls_in_use(), testing::ElementsAre(13));
}

TEST_F(Path2Sl, TakesOnlyTheSlsAndVlsThatItIsGiven) {
    start({"qos TRUE", "qos_sl2vl 0,1,2,3,4,5,6,7,7,7,7,7,7,7,7,6",
           "event_plugin_options --lane-sls 0,8,9 --lane-vls 0,2,3"});
    EXPECT_THAT(sls_in_use(), testing::ElementsAre(0, 8, 9));
    EXPECT_THAT(smpquery_row("sl2vl", "ports: in  1,", 0),
                testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 2, 3, 7, 7, 7, 7, 7, 6));
}

TEST_F(Path2Sl, LeavesNoVlWithoutAnArbitrationEntryOrSaysSo) {
    start(
        {"qos TRUE", "qos_vlarb_low 4:8,4:8,5:8,5:8,6:8,6:8,7:8,7:8", "event_plugin_options --lane-vls 0-3"});
    EXPECT_THAT(smpquery_row("vlarb", "VL    :", 0), testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
    EXPECT_EQ(count_of(trial_->sm().log(), "can starve"), 0);
    trial_->sm().folder().write("short-arbitration", "");
    rerouted(*trial_);
    EXPECT_EQ(count_of(trial_->sm().log(), "tables of 4 entries cannot serve all VLs"), 1);
}

TEST_F(Path2Sl, SaysOnceThatQosIsOffAndUsesOneLane) {
    start({});
    rerouted(*trial_);
    EXPECT_EQ(count_of(trial_->sm().log(), "qos TRUE"), 1) << trial_->sm().log();
    EXPECT_THAT(sls_in_use(), testing::ElementsAre(0));
}

}  // namespace
}  // namespace ibweave
