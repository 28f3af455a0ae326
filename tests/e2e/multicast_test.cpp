#include "analysis/verify/verify.h"
#include "formats/ibnetdiscover.h"
#include "formats/tables_file.h"
#include "generators/generate.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using Memberships = std::map<Lid, std::vector<Guid>>;

// Every host joins group 1, and every third one group 2 as well.
Memberships join_groups(Trial& trial, const Fabric& fabric) {
    Memberships groups;
    for (std::size_t i = 0; i < fabric.hosts().size(); ++i) {
        const EndpointId host = fabric.hosts()[i];
        for (int group = 1; group <= (i % 3 == 0 ? 2 : 1); ++group) {
            const Outcome joined = trial.sim().run({built_file("join_group"), std::to_string(group)},
                                                   node_id(fabric.endpoint_node(host)));
            EXPECT_EQ(joined.status, 0) << joined.errors;
            groups[static_cast<Lid>(std::stoi(joined.output))].push_back(fabric.endpoints()[host].guid);
        }
    }
    return groups;
}

void expect_safe_trees(Trial& trial, const Memberships& groups) {
    RecordedSweep sweep = rerouted(trial);
    Warnings warnings;
    sweep.tables.multicast = read_tables(trial.sm().folder().path(), sweep.fabric, warnings).multicast;
    for (const auto& [group, members] : groups) {
        std::vector<Guid> reached;
        for (const ChannelId port : sweep.tables.multicast[group]) {
            const EndpointId endpoint = sweep.fabric.channels()[port].endpoint;
            if (endpoint != kNone) reached.push_back(sweep.fabric.endpoints()[endpoint].guid);
        }
        EXPECT_THAT(reached, testing::UnorderedElementsAreArray(members));
    }
    EXPECT_TRUE(is_safe(sweep));
    EXPECT_TRUE(ibdmchk_approves(trial.sm().folder(), {"-M"}));
}

void expect_safe_multicast(const FabricPlan& plan) {
    Trial trial(plan, with_engines("weave", {"log_flags 0x43"}));
    const Fabric fabric = routed(trial).fabric;
    const Memberships groups = join_groups(trial, fabric);
    ASSERT_EQ(groups.size(), 2);
    expect_safe_trees(trial, groups);

    const auto between_switches = [&](const Cable& cable) {
        return plan.nodes[cable.a.node].kind == NodeKind::Switch &&
               plan.nodes[cable.b.node].kind == NodeKind::Switch;
    };
    trial.unplug(CableId(std::ranges::find_if(plan.cables, between_switches) - plan.cables.begin()));
    expect_safe_trees(trial, groups);
}

TEST(Multicast, IsSafeBesideUnicastOnATree) {
    expect_safe_multicast(Sketch::tree(2, 3, 1).hosts("S1", 1).plan());
}

TEST(Multicast, IsSafeBesideUnicastOnARing) {
    expect_safe_multicast(Sketch::ring(6, 1).plan());
}

TEST(Multicast, IsSafeBesideUnicastOnAKns) {
    expect_safe_multicast(generate("kns:4,2,1"));
}

TEST(Multicast, IsSafeBesideUnicastOnARandomGraph) {
    expect_safe_multicast(generate("random:12,4,1"));
}

}  // namespace
}  // namespace ibweave
