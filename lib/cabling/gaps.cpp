#include "cabling/gaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cabling/parts.h"
#include "cabling/port_habits.h"
#include "fabric/names.h"

namespace ibweave::cabling {
namespace {

// Peers with the very same cable know best. Failing that, those with any cable to the far end's level.
GapEnd gap_end(PortHabits& habits, SwitchId at, SwitchId far, unsigned far_level, unsigned count) {
    std::vector<Port> ports = habits.empty_ports_toward(at, far);
    if (ports.size() < count) {
        std::vector<Port> more = habits.empty_ports_to_level(at, far_level);
        if (more.size() >= count) ports = std::move(more);
    }
    return {at, std::move(ports)};
}

}  // namespace

std::vector<Gap> locate_gaps(const Fabric& fabric, const Shape& shape) {
    PortHabits habits(fabric, shape);
    std::vector<Gap> gaps;
    gaps.reserve(shape.miscabling.missing.size());
    for (const MissingCable& gap : shape.miscabling.missing) {
        gaps.push_back({gap_end(habits, gap.a, gap.b, shape.level[gap.b], gap.count),
                        gap_end(habits, gap.b, gap.a, shape.level[gap.a], gap.count), gap.count});
    }
    std::ranges::stable_sort(gaps, in_name_order,
                             [&](const Gap& gap) { return fabric.switch_node(gap.a.at).description; });
    return gaps;
}

void close_gaps(const Fabric& fabric, const std::vector<Cable>& cables, std::vector<Gap>& gaps) {
    std::map<std::pair<SwitchId, SwitchId>, unsigned> counts;
    for (const Cable& cable : cables)
        ++counts[std::minmax(switch_of(fabric, cable.a.node), switch_of(fabric, cable.b.node))];
    for (Gap& gap : gaps) gap.count -= std::min(gap.count, counts[std::minmax(gap.a.at, gap.b.at)]);
    std::erase_if(gaps, [](const Gap& gap) { return gap.count == 0; });
}

std::string likely_port_words(const Fabric& fabric, const GapEnd& end, unsigned cables) {
    if (end.ports.empty()) return "port unknown";
    std::vector<std::string> words;
    words.reserve(end.ports.size());
    for (const Port port : end.ports) words.push_back(port_words(fabric.switch_node(end.at), port));
    if (words.size() <= cables) return fmt::to_string(fmt::join(words, ", "));
    if (cables == 1) return fmt::to_string(fmt::join(words, " or "));
    return fmt::format("{} of {}", cables, fmt::join(words, ", "));
}

}  // namespace ibweave::cabling
