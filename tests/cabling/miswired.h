// A generated fabric whose plugs are moved at random, as an installer might.
#pragma once

#include <gmock/gmock.h>

#include <set>

#include "base/shuffler.h"
#include "cabling/faults.h"
#include "generators/generate.h"

namespace ibweave::cabling {

using Plug = std::pair<Guid, Port>;

inline std::set<std::set<Plug>> wiring_of(const FabricPlan& plan) {
    std::set<std::set<Plug>> cables;
    for (const Cable& cable : plan.cables) {
        cables.insert(std::set<Plug>{Plug(plan.nodes[cable.a.node].guid, cable.a.port),
                                     Plug(plan.nodes[cable.b.node].guid, cable.b.port)});
    }
    return cables;
}

inline std::vector<std::string> titles(const Fabric& fabric, const Inspection& found) {
    std::vector<std::string> all;
    for (const Finding& group : findings_of(fabric, found)) all.push_back(group.title);
    return all;
}

// After each cable has been put where the moves say that it belongs.
inline FabricPlan repaired(FabricPlan plan, const std::vector<Move>& moves) {
    for (const Move& move : moves) plan.cables[move.cable] = move.wanted;
    return plan;
}

struct Miswired {
    Miswired(const std::string& spec, unsigned seed) : plan(generate(spec)), whole(plan), random(seed) {}

    // Of two cables between four switches.
    void swap_ends() {
        while (true) {
            Cable &one = any_switch_cable(), &two = any_switch_cable();
            if (std::set{one.a.node, one.b.node, two.a.node, two.b.node}.size() < 4) continue;
            std::swap(one.b, two.b);
            return;
        }
    }

    // To a new port of a third switch.
    void move_end() {
        Cable& cable = any_switch_cable();
        NodeId to = cable.b.node;
        while (to == cable.a.node || to == cable.b.node) to = any_switch_cable().b.node;
        cable.b = new_port(to);
    }

    CableEnd new_port(NodeId at) { return {at, static_cast<Port>(++plan.nodes[at].port_count)}; }

    Cable& any_switch_cable() {
        while (true) {
            Cable& cable = plan.cables[random.below(plan.cables.size())];
            const auto is_switch = [&](CableEnd end) {
                return plan.nodes[end.node].kind == NodeKind::Switch;
            };
            if (is_switch(cable.a) && is_switch(cable.b)) return cable;
        }
    }

    FabricPlan plan;
    Fabric whole;
    Shuffler random;
};

}  // namespace ibweave::cabling
