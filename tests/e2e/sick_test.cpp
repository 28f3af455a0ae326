// Fabrics that misbehave, and changes that must not cost a working pair its route.
#include <csignal>
#include <set>

#include "analysis/verify/path.h"
#include "analysis/verify/verify.h"
#include "fabric/names.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "pipeline/request.h"
#include "tests/e2e/switches.h"
#include "tests/e2e/tools.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const char* const kWithStatus = "event_plugin_options --status-file status.json";

double peak_of(const RecordedSweep& sweep) {
    return verify(sweep.fabric, sweep.tables).peak_load;
}

TEST(Sick, ADeafLeafKeepsNothingElseFromBeingRepaired) {
    const Fabric whole = Sketch::tree(4, 6, 3).build();
    const CableId late = cables_of(whole.plan(), "L4-h1").front();
    Trial trial(whole.plan(), watched("weave", {kWithStatus}), {late});
    Opensm& sm = trial.sm();
    const RecordedSweep first = routed(trial);
    GroupMembers groups = join_groups(trial, first.fabric);
    const Node& deaf = whole.switch_node(switch_named(whole, "L1"));

    drop_lft_packets(trial, deaf, 100);
    std::vector<CableId> out{cable_between(whole, "L1", "S0")};
    trial.unplug(out.front());
    // A discovery amid the next faults could miss a leaf, whose hosts would then lose their groups.
    const std::filesystem::path hang = sm.folder().write("hang-after-the-sweep", "");
    sweep_once(sm);
    await_log(sm, "did not acknowledge its forwarding table", 1);
    for (const auto& [leaf, spine] : {std::pair{"L3", "S1"}, std::pair{"L5", "S0"}})
        trial.unplug(out.emplace_back(cable_between(whole, leaf, spine)));
    for (const CableId cable : cables_of(whole.plan(), "S2")) trial.unplug(out.emplace_back(cable));
    trial.replug(late);
    remove(hang);
    sweep_once(sm);
    sweep_until_quiet(sm);
    join_group(trial.sim(), whole, endpoint_named(whole, "L4-h1"), 1, groups);
    sweep_until_quiet(sm);

    // The deaf leaf can be read only while opensm cannot repair it, so that is halted between two sweeps.
    const auto halt_while_waiting = [&] {
        if (status_in(sm.folder())["phase"] != "waiting") return false;
        sm.process().signal(SIGSTOP);
        if (status_in(sm.folder())["phase"] == "waiting") return true;
        sm.process().signal(SIGCONT);
        return false;
    };
    ASSERT_TRUE(wait_until(halt_while_waiting, Seconds(30)));
    const nlohmann::json status = status_in(sm.folder());
    EXPECT_THAT(shown_status(sm.folder(), 1), testing::ContainsRegex("Unresponsive +\"L1\""));
    drop_lft_packets(trial, deaf, 0);
    const Fabric left(without(whole.plan(), {whole.switches()[switch_named(whole, "S2")].node}, out));
    const Tables held = programmed_tables(trial.sim(), left);
    sm.process().signal(SIGCONT);
    for (const EndpointId from : left.hosts()) {
        if (left.endpoints()[from].at == switch_named(left, "L1")) continue;
        for (const EndpointId to : left.hosts()) {
            EXPECT_EQ(follow_path(left, held.unicast, from, left.endpoints()[to].lid).end, PathEnd::Arrives)
                << endpoint_name(left, from) << " to " << endpoint_name(left, to);
        }
    }
    expect_members_reached(left, held, groups);
    const TrafficVerdict verdict = verify(left, held).hosts;
    EXPECT_EQ(verdict.broken_groups, 0);
    EXPECT_THAT(verdict.credit_loop, IsEmpty());
    EXPECT_GT(verdict.lost_pairs, 0);
    EXPECT_EQ(status["unreachable_host_pairs"], verdict.lost_pairs) << status;
    EXPECT_EQ(status["safe"], false);

    await_status(sm, "in_force", true);
    EXPECT_TRUE(is_safe(left, programmed_tables(trial.sim(), left)));
    shown_status(sm.folder(), 0);
}

// Leaves "P0L0".. and their spines "P0S0".. in each pod, under the cores "C0"..
Sketch three_pods() {
    Sketch sketch;
    for (unsigned pod = 0; pod < 3; ++pod) {
        for (unsigned i = 0; i < 2; ++i) sketch.hosts(fmt::format("P{}L{}", pod, i), 2);
        for (unsigned i = 0; i < 2; ++i) {
            const std::string spine = fmt::format("P{}S{}", pod, i);
            for (unsigned j = 0; j < 2; ++j)
                sketch.cable(fmt::format("P{}L{}", pod, j), spine)
                    .cable(spine, fmt::format("C{}", 2 * i + j));
        }
    }
    return sketch;
}

void expect_no_trace_of_three_outages(const Fabric& fabric, const std::set<CableId>& cables) {
    OpensmSettings settings = watched("weave", {kWithStatus});
    settings.host = node_id(fabric.endpoint_node(endpoint_named(fabric, "P0L0-h0")));
    Trial trial(fabric.plan(), settings);
    const double peak = peak_of(routed(trial));
    for (int outage = 0; outage < 3; ++outage) {
        for (const CableId cable : cables) trial.unplug(cable);
        sweep_once(trial);
        for (const CableId cable : cables) trial.replug(cable);
        sweep_once(trial);
    }
    sweep_until_quiet(trial.sm());
    const RecordedSweep last = rerouted(trial);
    EXPECT_TRUE(is_safe(last));
    EXPECT_EQ(peak_of(last), peak);
    EXPECT_THAT(status_in(trial.sm().folder())["held"], IsEmpty());
    shown_status(trial.sm().folder(), 0, {"--strict"});
}

TEST(Sick, CablesDoNotFlapBecauseTheManagersLeafIsCutOff) {
    const Fabric fabric = three_pods().build();
    expect_no_trace_of_three_outages(
        fabric, {cable_between(fabric, "P0L0", "P0S0"), cable_between(fabric, "P0L0", "P0S1")});
}

TEST(Sick, CablesDoNotFlapBecauseAPodIsPowerCycled) {
    const Fabric fabric = three_pods().build();
    std::set<CableId> cables;
    for (const char* name : {"P2L0", "P2L1", "P2S0", "P2S1"}) {
        for (const CableId cable : cables_of(fabric.plan(), name)) cables.insert(cable);
    }
    expect_no_trace_of_three_outages(fabric, cables);
}

// Changes for balance alone. Each must end near the peak load of a cold start.
class Rebalancing : public testing::Test {
protected:
    void expect_lossless_way_to_balance(Opensm& sm, Switches& switches,
                                        const std::vector<std::string>& options,
                                        const std::vector<CableId>& out = {}) const {
        sweep_once(sm);
        sweep_until_quiet(sm);
        const UpdatePlan sent = switches.stages();
        EXPECT_THAT(sent.stages, Not(IsEmpty()));
        EXPECT_TRUE(switches.darkened_no_pair(sent, out)) << sm.log();
        const Verdict verdict = verify(whole, {switches.held()});
        EXPECT_EQ(verdict.hosts.lost_pairs, 0);
        Trial cold(whole.plan(), with_engines("weave", options));
        EXPECT_LE(verdict.peak_load, RouteOptions{}.rebalance_threshold * peak_of(routed(cold))) << sm.log();
    }

    Fabric whole;
};

TEST_F(Rebalancing, DarkensNoPairWhenTheLastCableOfAKnsIsRepaired) {
    whole = Fabric(generate("kns:5,2,2"));
    const CableId cable = switch_cables(whole).front();
    Trial trial(whole.plan(), watched("weave"), {cable});
    Switches switches(trial.sm(), whole, routed(trial).tables.unicast);
    trial.replug(cable);
    expect_lossless_way_to_balance(trial.sm(), switches, {});
}

TEST_F(Rebalancing, DarkensNoPairAfterATakeoverFromNue) {
    whole = Fabric(generate("random:16,3,4"));
    Trial trial(whole.plan(), with_engines("nue"));
    const RecordedSweep nues = routed(trial);
    trial.sm().terminate();
    Opensm sm(trial.sim(), watched("weave"));
    Switches switches(sm, nues);
    await_log(sm, "sweep ended\n", 1);
    expect_lossless_way_to_balance(sm, switches, {});
}

TEST_F(Rebalancing, BeginsInTheFirstSweepAfterATakeoverFromNue) {
    whole = Fabric(generate("kns:6,2,2", {.scramble = true}));
    Trial trial(whole.plan(), with_engines("nue"));
    const double nues = verify(whole, routed(trial).tables).peak_load;
    trial.sm().terminate();
    Opensm sm(trial.sim(), watched("weave", {"event_plugin_options --lossy-threshold 1.5"}));
    await_log(sm, "sweep ended\n", 1);
    const std::string log = sm.log(), words = "; peak load ";
    ASSERT_THAT(log, testing::HasSubstr(words));
    EXPECT_LT(std::stod(log.substr(log.find(words) + words.size())), nues / 1.5);
}

TEST_F(Rebalancing, DarkensNoPairWhenHostsBoot) {
    whole = Fabric(generate("kns:4,3,1"));
    std::vector<CableId> booting;
    for (std::size_t i = whole.hosts().size() / 4; i < whole.hosts().size(); ++i)
        booting.push_back(whole.channels()[whole.channel_to(whole.endpoints()[whole.hosts()[i]])].cable);
    Trial trial(whole.plan(), watched("weave"), booting);
    routed(trial);
    Switches switches(trial.sm(), whole, programmed_tables(trial.sim(), whole).unicast);
    for (const CableId cable : booting) trial.replug(cable);
    expect_lossless_way_to_balance(trial.sm(), switches, {}, booting);
}

TEST_F(Rebalancing, DarkensNoPairWhenALineLeavesTheFileOfComputeNodes) {
    whole = Fabric(generate("random:24,4,2"));
    std::string list;
    for (const EndpointId host : whole.hosts()) list += guid_text(whole.endpoints()[host].guid) + '\n';
    const ScratchFolder files;
    const std::vector<std::string> options{"cn_guid_file " + files.write("cn", list).string()};
    Trial trial(whole.plan(), watched("weave", options));
    Switches switches(trial.sm(), routed(trial));
    files.write("cn", list.substr(list.find('\n') + 1));
    expect_lossless_way_to_balance(trial.sm(), switches, options);
}

TEST_F(Rebalancing, DarkensNoPairWhenASecondVlBecomesUsable) {
    whole = Fabric(generate("torus:5,5:1"));
    Trial trial(whole.plan(), watched("weave", {"qos TRUE", "max_op_vls 1"}));
    Switches switches(trial.sm(), routed(trial));
    const ScratchFolder& folder = trial.sm().folder();
    folder.write("opensm.conf", folder.read("opensm.conf") + "max_op_vls 2\n");
    trial.sm().process().signal(SIGHUP);
    await_log(trial.sm(), "sweep ended\n", 3);
    expect_lossless_way_to_balance(trial.sm(), switches, {"qos TRUE", "max_op_vls 2"});
    EXPECT_TRUE(is_safe(rerouted(trial)));
}

TEST(Sick, AFileThatCannotBeReadKeepsItsLastContentsAndTurnsTheStatusRed) {
    const Fabric fabric = Sketch::tree(3, 4, 4).build();
    std::string compute_nodes;
    for (std::size_t i = 0; i < fabric.hosts().size(); i += 3)
        compute_nodes += guid_text(fabric.endpoints()[fabric.hosts()[i]].guid) + '\n';
    const ScratchFolder files;
    const std::filesystem::path drain = files.write("drain", "S1\n"), cn = files.write("cn", compute_nodes);
    Trial trial(fabric.plan(),
                watched("weave", {fmt::format("{} --drain-file {}", kWithStatus, drain.string()),
                                  "cn_guid_file " + cn.string()}));
    const ScratchFolder& folder = trial.sm().folder();
    const RecordedSweep first = routed(trial);
    for (const std::filesystem::path& file : {drain, cn}) {
        SCOPED_TRACE(file);
        rename(file, files.path() / "aside");
        EXPECT_TRUE(rerouted(trial).tables.unicast == first.tables.unicast);
        EXPECT_THAT(shown_status(folder, 1),
                    testing::AllOf(HasSubstr("stands as it was last read"), HasSubstr(file.string())));
        rename(files.path() / "aside", file);
        EXPECT_TRUE(rerouted(trial).tables.unicast == first.tables.unicast);
        EXPECT_THAT(shown_status(folder, 0), HasSubstr(": safe to pull"));
    }
    EXPECT_THAT(trial.sm().log(), Not(HasSubstr("changed tables")));
}

}  // namespace
}  // namespace ibweave
