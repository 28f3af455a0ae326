#include "routing/balance/walls.h"

namespace ibweave {

void Walls::add(const HostClass& hosts, Loads& loads, double highest) {
    Wall& wall = walls_.emplace_back(Wall{std::vector<const Destination*>(routes_.tables.lid_count()), &loads,
                                          highest, TreeFlow(*routes_.problem)});
    for (const Destination& to : hosts) wall.by_lid[raw(to.lid)] = &to;
}

void Walls::trace(Lid lid) {
    if (std::exchange(traced_, lid) == lid) return;
    for (Wall& wall : walls_) {
        if (const Destination* to = wall.by_lid[raw(lid)]) wall.flow.trace(routes_.tree(*to), *to);
    }
}

bool Walls::allow(Lid lid, SwitchId at, const SwitchPath& from, const SwitchPath& to) {
    trace(lid);
    for (Wall& wall : walls_) {
        if (wall.by_lid[raw(lid)] == nullptr) continue;
        const double moved = wall.by_lid[raw(lid)]->share() * wall.flow.weight_behind(at);
        const auto passes = [&](ChannelId channel) {
            return routes_.problem->model.scaled(channel, (*wall.loads)[channel] + moved) > wall.highest &&
                   std::ranges::count(from, channel) == 0;
        };
        if (moved > 0 && std::ranges::any_of(to, passes)) return false;
    }
    return true;
}

void Walls::move(Lid lid, SwitchId at, const SwitchPath& from, const SwitchPath& to) {
    trace(lid);
    for (Wall& wall : walls_) {
        const Destination* own = wall.by_lid[raw(lid)];
        if (own == nullptr) continue;
        const int weight = static_cast<int>(wall.flow.weight_behind(at));
        wall.flow.shift(from, -weight, own->share(), *wall.loads);
        wall.flow.shift(to, weight, own->share(), *wall.loads);
    }
}

}  // namespace ibweave
