#include "pipeline/planning.h"

namespace ibweave {

bool plan_change(const Setting& setting, Routing& routing, Ways ways, Multicast multicast) {
    const InForce& held = *setting.in_force;
    const Fabric& fabric = setting.problem.fabric();
    Tables from{held.tables.unicast, held.maps_toward(fabric, routing.tables.sl2vl), held.tables.multicast};
    const bool maps_change = from.sl2vl != routing.tables.sl2vl;
    if (!maps_change && from.unicast == routing.tables.unicast) return true;
    setting.problem.progress.note("planning the change");
    const Transition transition{fabric,
                                from,
                                routing.tables,
                                held.hindrances,
                                setting.previous->backbone_in(fabric),
                                branches_of(fabric, routing.backbone, routing.state.rule)};
    const auto cut_to = [&](const auto& stays) {
        for (auto& [group, ports] : from.multicast) cut_back(fabric, ports, stays, held.hindrances.stale);
    };
    // The entries of a fixed switch that routes cross may break the rule that the backbone obeys, and so may
    // the ports of a stale one.
    bool cuts_multicast = multicast == Multicast::Cut || maps_change ||
                          routing.state.avoided.size() != held.hindrances.fixed.size();
    cut_to([&](ChannelId id) { return routing.backbone.has(fabric, id); });
    cuts_multicast = cuts_multicast || (!held.hindrances.stale.empty() && !plan_directly(transition));
    if (cuts_multicast) cut_to([](ChannelId) { return false; });
    std::optional<Update> update = ways == Ways::Direct ? plan_directly(transition)
                                   : ways == Ways::Any  ? plan_update(transition)
                                                        : plan_toward_unsafe(transition);
    if (!update) return false;
    routing.update = std::move(*update);
    routing.update.plan.cuts_multicast |= cuts_multicast;
    return true;
}

}  // namespace ibweave
