#include "cabling/shortfalls.h"

#include <algorithm>
#include <map>
#include <set>

#include "cabling/port_habits.h"
#include "fabric/names.h"

namespace ibweave::cabling {
namespace {

// The subnets of a KNS differ from one dimension to the next.
bool has_like_uplinks(ShapeKind kind, unsigned level) {
    return kind == ShapeKind::FatTree ||
           ((kind == ShapeKind::Kns || kind == ShapeKind::Megafly) && level == 0);
}

// With the missing ones, and without stray switches.
std::map<SwitchId, unsigned> uplink_counts(const Fabric& fabric, const Shape& shape) {
    std::map<SwitchId, unsigned> uplinks;
    const auto add = [&](SwitchId from, SwitchId to, unsigned count) {
        if (shape.level[to] > shape.level[from] && has_like_uplinks(shape.kind, shape.level[from]))
            uplinks[from] += count;
    };
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches()) add(channel.from, channel.to, 1);
    }
    for (const MissingCable& gap : shape.miscabling.missing) {
        add(gap.a, gap.b, gap.count);
        add(gap.b, gap.a, gap.count);
    }
    for (const SwitchId stray : shape.miscabling.stray_switches) uplinks.erase(stray);
    return uplinks;
}

// The count that more than half have, or 0.
unsigned usual_count(const std::multiset<unsigned>& counts) {
    const unsigned median = *std::next(counts.begin(), counts.size() / 2);
    return 2 * counts.count(median) > counts.size() ? median : 0;
}

}  // namespace

std::vector<Shortfall> find_shortfalls(const Fabric& fabric, const Shape& shape) {
    if (shape.miscabling.unexplained > 0 || fabric.component_count() > 1) return {};
    const std::map<SwitchId, unsigned> uplinks = uplink_counts(fabric, shape);
    std::map<unsigned, std::multiset<unsigned>> counts_by_level;
    for (const auto& [at, count] : uplinks) counts_by_level[shape.level[at]].insert(count);
    std::map<unsigned, unsigned> usual;
    for (const auto& [level, counts] : counts_by_level) usual[level] = usual_count(counts);

    PortHabits habits(fabric, shape);
    std::vector<Shortfall> shortfalls;
    for (const auto& [at, count] : uplinks) {
        const unsigned level = shape.level[at];
        if (count < usual[level])
            shortfalls.push_back({{at, habits.empty_ports_to_level(at, level + 1)}, usual[level] - count});
    }
    std::ranges::stable_sort(shortfalls, in_name_order, [&](const Shortfall& each) {
        return fabric.switch_node(each.end.at).description;
    });
    return shortfalls;
}

}  // namespace ibweave::cabling
