// An engine in one file: up*/down* by depth below the switch that has the most cables.
#include <ibweave/engine.h>

#include <algorithm>

namespace {

// Each switch's place in a breadth-first search from the best connected one.
std::vector<std::int64_t> places_in(const ibweave::SwitchGraph& graph) {
    std::vector<std::vector<std::size_t>> neighbours(graph.switches.size());
    for (const auto& link : graph.links) neighbours[link.from].push_back(link.to);
    const auto has_fewer = [](const auto& a, const auto& b) { return a.size() < b.size(); };
    const std::size_t root =
        std::max_element(neighbours.begin(), neighbours.end(), has_fewer) - neighbours.begin();

    std::vector<std::int64_t> place(graph.switches.size(), -1);
    std::vector<std::size_t> met{root};
    place[root] = 0;
    for (std::size_t next = 0; next < met.size(); ++next) {
        for (const std::size_t to : neighbours[met[next]]) {
            if (place[to] >= 0) continue;
            place[to] = static_cast<std::int64_t>(met.size());
            met.push_back(to);
        }
    }
    if (met.size() < place.size()) throw ibweave::Error("cables do not join all switches");
    return place;
}

// Ranks rise all the way up to the root, and go on rising all the way down. So no route goes up after going
// down.
std::vector<ibweave::TurnRule> propose(const ibweave::SwitchGraph& graph) {
    const std::vector<std::int64_t> place = places_in(graph);
    ibweave::TurnRule rule{"breadth-first up/down", {}};
    for (const auto& link : graph.links) {
        const bool goes_up = place[link.to] < place[link.from];
        rule.ranks.push_back(goes_up ? -place[link.from] : place[link.from]);
    }
    return {rule};
}

}  // namespace

const ibweave::Engine ibweave_engine_v1{"bfs", propose};
