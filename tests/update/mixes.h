// An oracle for plans that knows only verify(): it draws tables that switches could hold during each stage.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "analysis/verify/verify.h"
#include "pipeline/update.h"

namespace ibweave {

// Applies each write or map with even chance, or with `whole`, all.
inline void apply_some(const Transition& transition, const Stage& stage, bool whole, std::mt19937& random,
                       Tables& tables) {
    const auto arrives = [&] { return whole || random() % 2 == 0; };
    for (const EntryWrite& write : stage.writes) {
        if (arrives()) tables.unicast.set(write.at, write.lid, write.port);
    }
    if (stage.kind != Stage::Kind::Sl2Vl) return;
    const Fabric& fabric = transition.fabric;
    if (tables.sl2vl.empty()) tables.sl2vl = Sl2VlTables(fabric);
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
            if (arrives()) tables.sl2vl.set_turn(in.port, out, transition.to.sl2vl.turn(in.port, out));
        }
    }
}

inline testing::AssertionResult mixes_are_safe(const Transition& transition, const UpdatePlan& plan,
                                               unsigned draws, std::mt19937& random) {
    Tables held = transition.from;
    for (std::size_t i = 0; i < plan.stages.size(); ++i) {
        const Stage& stage = plan.stages[i];
        const Verdict before = verify(transition.fabric, held, 1);
        for (unsigned draw = 0; draw < draws && !(i == 0 && plan.begins_with_loop); ++draw) {
            Tables mix = held;
            apply_some(transition, stage, false, random, mix);
            const Verdict during = verify(transition.fabric, mix, 1);
            if (!during.hosts.credit_loop.empty())
                return testing::AssertionFailure() << "credit loop in stage " << i + 1;
            if (during.hosts.looping_pairs + during.management.looping_pairs > 0)
                return testing::AssertionFailure() << "forwarding loop in stage " << i + 1;
            if (stage.kind != Stage::Kind::Blank && during.hosts.lost_pairs > before.hosts.lost_pairs)
                return testing::AssertionFailure() << "lost pairs in stage " << i + 1;
        }
        apply_some(transition, stage, true, random, held);
    }
    if (held.unicast != transition.to.unicast) return testing::AssertionFailure() << "it stops short";
    return testing::AssertionSuccess();
}

}  // namespace ibweave
