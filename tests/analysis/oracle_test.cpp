// The verifier against a walk of every pair on every SL, on seeded random fabrics, tables and lanes.
#include "tests/analysis/oracle.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "analysis/metrics/load_bound.h"
#include "base/shuffler.h"
#include "generators/generate.h"

namespace ibweave {
namespace {

void expect_lanes_agree(const TrafficVerdict& verdict, const OracleTraffic& oracle) {
    const CreditLoop& loop = verdict.credit_loop;
    EXPECT_EQ(!loop.empty(), oracle_has_cycle(oracle.waits));
    EXPECT_EQ(verdict.blocking_maps > 0, oracle.blocked);
    for (std::size_t i = 0; i < loop.size(); ++i) {
        const ChannelVl &held = loop[i], &wanted = loop[(i + 1) % loop.size()];
        EXPECT_TRUE(oracle.waits.contains({{held.channel, held.vl}, {wanted.channel, wanted.vl}}));
    }
}

template <class AnyVerdict>
void expect_agreement(const AnyVerdict& verdict, const Oracle& oracle) {
    expect_lanes_agree(verdict.hosts, oracle.hosts);
    expect_lanes_agree(verdict.management, oracle.management);
    EXPECT_EQ(verdict.vl_count, oracle.hosts.vls.size());
}

// Rare maps drop an SL or name a missing VL. The rest rise with the hop, or keep to one VL, or are random.
void give_random_lanes(Routed& routed, Shuffler& random) {
    const unsigned style = random.below(3), oddness = random.below(2) == 0 ? 40 : 100000;
    const auto map = [&](bool transit) {
        Sl2VlMap made = every_sl_on(style == 0 ? transit : style == 1 ? 0 : random.below(8));
        made = with_sl_on(made, 1, style == 1 ? 1 : random.below(8));
        const unsigned odd_sl = random.below(4), odd_vl = random.below(8) > 0 ? 15 : 9;
        return random.below(oddness) > 0 ? made : with_sl_on(made, odd_sl, odd_vl);
    };
    const Fabric& fabric = routed.fabric;
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
            routed.map_turn(fabric.channel_id(in.from, in.port), out, map(in.joins_switches()));
        }
    }
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id)
        routed.tables.sl2vl.set_injection(id, map(false));
}

Routed random_case(Shuffler& random) {
    const std::vector<std::string> specs{"random:8,3,1", "xgft:2,3:1,2", "kns:2,2,2", "ring:6,1",
                                         "mesh:2,3:1"};
    const Faults faults{.cut = static_cast<unsigned>(random.below(2)),
                        .scramble = true,
                        .seed = random.below(1000),
                        .absent = static_cast<unsigned>(random.below(3))};
    const Fittings fittings{.lmc = random.below(4) == 0, .aggregation_nodes = random.below(6) == 0};
    FabricPlan plan = generate(specs[random.below(specs.size())], faults, fittings);
    if (random.below(4) == 0) plan.nodes[random.below(plan.nodes.size())].addresses[0].lid = kNoLid;
    Routed routed(plan);
    for (std::size_t wrong = random.below(2) * random.below(30); wrong > 0; --wrong) {
        const SwitchId at(random.below(routed.fabric.switches().size()));
        const auto lid = static_cast<Lid>(random.below(routed.tables.unicast.lid_count()));
        routed.tables.unicast.set(at, lid, static_cast<Port>(random.below(random.below(8) == 0 ? 256 : 9)));
    }
    if (random.below(4) > 0) give_random_lanes(routed, random);
    return routed;
}

TEST(VerifyProperty, AgreesWithAWalkOfEveryPair) {
    std::map<std::string, unsigned> seen;
    for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Shuffler random(seed);
        Routed routed = random_case(random);
        // The maps treat SLs 4 to 15 alike.
        const Oracle any(
            routed,
            [](auto&&...) {
                return std::vector{Sl{0}, Sl{1}, Sl{2}, Sl{3}, Sl{15}};
            },
            false);
        const Verdict verdict = verify(routed.fabric, routed.tables, 1 + seed % 16 / 15 * 2);
        expect_agreement(verdict, any);
        EXPECT_EQ(verdict.load, any.load);
        EXPECT_EQ(verdict.hosts.lost_pairs, any.hosts.lost);
        EXPECT_EQ(verdict.hosts.looping_pairs, any.hosts.looping);
        EXPECT_EQ(verdict.management.lost_pairs, any.management.lost);
        EXPECT_EQ(verdict.management.looping_pairs, any.management.looping);
        EXPECT_TRUE(any.hosts.lost > 0 || peak_load_bound(routed.fabric) <= verdict.peak_load);

        expect_agreement(verify_on_sl(routed.fabric, verdict, Sl{1}),
                         Oracle(
                             routed, [](auto&&...) { return std::vector{Sl{1}}; }, true));

        routed.tables.path_sl = [](Lid from, Lid to) { return static_cast<Sl>((raw(from) + raw(to)) % 3); };
        const auto granted = [&](const Endpoint& from, Lid to) {
            return std::vector{routed.tables.path_sl(from.lid, to),
                               routed.tables.path_sl(from.lid_at(from.lid_count - 1), to)};
        };
        expect_agreement(verify_granted(routed.fabric, routed.tables, 1), Oracle(routed, granted, true));

        seen["safe"] += verdict.safe();
        seen["lost"] += any.hosts.lost > any.hosts.looping;
        seen["looping"] += any.hosts.looping > 0;
        seen["blocked"] += any.hosts.blocked;
        seen["host loop"] += !verdict.hosts.credit_loop.empty();
        seen["management loop"] +=
            verdict.hosts.credit_loop.empty() && !verdict.management.credit_loop.empty();
    }
    for (const auto& [outcome, count] : seen) EXPECT_GE(count, 5) << outcome;
}

TEST(VerifyProperty, GivesTheSameResultAtAnyThreadCount) {
    Routed routed(generate("torus:5,5:3", {.cut = 4, .scramble = true}, {.lmc = 2}));
    routed.tables.unicast.set(SwitchId{3}, routed.fabric.top_lid(), kNoPort);
    const Verdict one = verify(routed.fabric, routed.tables, 1),
                  many = verify(routed.fabric, routed.tables, 5);
    EXPECT_EQ(one.load, many.load);
    EXPECT_EQ(one.hosts.problems, many.hosts.problems);
    EXPECT_EQ(one.hosts.credit_loop, many.hosts.credit_loop);
    EXPECT_FALSE(one.hosts.credit_loop.empty());
}

}  // namespace
}  // namespace ibweave
