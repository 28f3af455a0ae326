// Breadth-first search. Neighbours are met in ascending order, which is what breaks the callers' ties.
#pragma once

#include <span>
#include <vector>

#include "graph/switch_graph.h"

namespace ibweave {

enum class Meeting { Pass, Enter, Stop };

// Starts from the switches in `queue`, and appends each neighbour that meet(from, to) enters. It is for
// `meet` to pass over those that it has entered before.
template <class Meet>
void breadth_first(const SwitchGraph& graph, std::vector<SwitchId>& queue, const Meet& meet) {
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const SwitchId from = queue[head];
        for (const SwitchId to : graph.neighbours(from)) {
            const Meeting meeting = meet(from, to);
            if (meeting == Meeting::Stop) return;
            if (meeting == Meeting::Enter) queue.push_back(to);
        }
    }
}

// By switch: the fewest cables to any of `roots`, or kNone.
std::vector<unsigned> hops_from(const SwitchGraph& graph, std::span<const SwitchId> roots);

// Whether the neighbours of `removed` that are not `gone` reach each other without it and those.
bool stays_connected_without(const SwitchGraph& graph, SwitchId removed, std::vector<bool> gone);

}  // namespace ibweave
