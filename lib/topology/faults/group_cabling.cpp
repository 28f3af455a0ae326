#include "topology/faults/group_cabling.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "topology/faults/swaps.h"

namespace ibweave {
namespace {

class GroupAudit {
public:
    GroupAudit(const SwitchGraph& graph, const Groups& groups)
        : graph_(graph),
          groups_(groups),
          top_(std::ranges::max(groups.shape.level)),
          gateways_(groups.members.size()),
          globals_(graph.size()) {
        for (SwitchId at{0}; at < graph.size(); ++at) {
            if (is_gateway(at)) gateways_[groups.of(at)].push_back(at);
        }
        for (unsigned b = 0; b < gateways_.size(); ++b) {
            for (unsigned a = 0; a < b; ++a) trunks_[{a, b}];
        }
        for (const Link& link : graph.all_links()) {
            const SwitchId at = graph.origin(link);
            if (groups.of(at) == groups.of(link.to) || !is_gateway(at) || !is_gateway(link.to)) continue;
            ++globals_[at];
            if (groups.of(at) < groups.of(link.to))
                trunks_[{groups.of(at), groups.of(link.to)}].push_back(link);
        }
    }

    GroupCabling run() {
        compare_sizes();
        compare_local_cables();
        std::vector<unsigned> sizes;
        sizes.reserve(trunks_.size());
        for (const auto& [ends, cables] : trunks_) sizes.push_back(cables.size());
        found_.trunk = most_common(sizes);
        const std::size_t usual_trunks = std::count(sizes.begin(), sizes.end(), found_.trunk);
        if (sizes.size() > 1 && 4 * usual_trunks >= 3 * sizes.size() && find_usual_globals()) {
            place_surplus_globals();
            place_missing_globals();
            list_global_swaps();
        }
        for (const auto& [ends, cables] : trunks_) {
            found_.unplaced += std::abs(excess_of(cables));
            found_.has_excess |= excess_of(cables) > 0;
        }
        found_.unplaced -= placed_gaps_;
        return found_;
    }

private:
    bool is_gateway(SwitchId at) const { return groups_.shape.level[at] == top_; }
    int excess_of(const std::vector<Link>& trunk) const {
        return static_cast<int>(trunk.size() - found_.trunk);
    }
    int excess_at(SwitchId at) const { return static_cast<int>(globals_[at] - usual_globals_); }

    // Hosts tell a Megafly's groups apart. A Dragonfly's are only as sure as they are alike.
    void compare_sizes() {
        std::vector<unsigned> sizes;
        sizes.reserve(groups_.members.size());
        for (const auto& members : groups_.members) sizes.push_back(members.size());
        usual_size_ = most_common(sizes);
        std::size_t& departures = top_ > 0 ? found_.unplaced : found_.faults.unexplained;
        for (const unsigned size : sizes)
            departures += std::max(size, usual_size_) - std::min(size, usual_size_);
        found_.has_excess = std::ranges::max(sizes) > usual_size_;
    }

    void compare_local_cables() {
        for (unsigned group = 0; group < gateways_.size(); ++group) {
            CompleteBipartite tree{{}, gateways_[group]};
            for (const SwitchId at : groups_.members[group]) {
                if (!is_gateway(at)) tree.lower.push_back(at);
            }
            top_ > 0 ? note_miscabling(graph_, tree, found_.faults)
                     : note_miscabling(graph_, tree.upper, found_.faults);
        }
        const auto belongs = [&](SwitchId a, SwitchId b) {
            const bool is_local = groups_.of(a) == groups_.of(b);
            return is_local && top_ > 0 ? is_gateway(a) != is_gateway(b) : is_gateway(a) && is_gateway(b);
        };
        note_strays(graph_, belongs, found_.faults);
    }

    // Whether the design gives all gateways the same number of global cables.
    bool find_usual_globals() {
        std::vector<unsigned> counts;
        std::vector<unsigned> gateway_counts;
        for (const auto& gateways : gateways_) {
            gateway_counts.push_back(gateways.size());
            for (const SwitchId at : gateways) counts.push_back(globals_[at]);
        }
        usual_globals_ = most_common(counts);
        return std::size_t{usual_globals_} * most_common(gateway_counts) ==
               (gateways_.size() - 1) * found_.trunk;
    }

    // Of a trunk with one cable too many, the only one that has an end on a switch with too many.
    void place_surplus_globals() {
        std::vector<Link> placed;
        for (auto& [ends, cables] : trunks_) {
            if (excess_of(cables) != 1) continue;
            const auto crowding = [&](const Link& link) {
                return (excess_at(graph_.origin(link)) > 0) + (excess_at(link.to) > 0);
            };
            const Link worst = std::ranges::max(cables, {}, crowding);
            const auto is_rival = [&](const Link& link) {
                return crowding(link) == crowding(worst) &&
                       (link.to != worst.to || graph_.origin(link) != graph_.origin(worst));
            };
            if (crowding(worst) == 0 || std::ranges::any_of(cables, is_rival)) continue;
            placed.push_back(worst);
            std::erase_if(cables, [&](const Link& link) { return link.channel == worst.channel; });
        }
        for (const Link& link : placed) {
            found_.faults.surplus.push_back(link.channel);
            --globals_[link.to];
            --globals_[graph_.origin(link)];
        }
    }

    // The one gateway of a whole group that departs from the usual, by just what the group lacks.
    SwitchId short_gateway(unsigned group, int lacked) const {
        std::vector<SwitchId> odd = gateways_[group];
        std::erase_if(odd, [&](SwitchId at) { return excess_at(at) == 0; });
        const bool is_sure = groups_.members[group].size() == usual_size_ && odd.size() == 1 &&
                             excess_at(odd.front()) == -lacked;
        return is_sure ? odd.front() : kNone;
    }

    void place_missing_globals() {
        std::vector<int> lacked(gateways_.size());
        for (const auto& [ends, cables] : trunks_) {
            for (const unsigned group : {ends.first, ends.second})
                lacked[group] += std::max(0, -excess_of(cables));
        }
        for (const auto& [ends, cables] : trunks_) {
            if (excess_of(cables) >= 0) continue;
            const MissingCable gap{short_gateway(ends.first, lacked[ends.first]),
                                   short_gateway(ends.second, lacked[ends.second]),
                                   static_cast<unsigned>(-excess_of(cables))};
            if (gap.a == kNone || gap.b == kNone) continue;
            found_.faults.missing.push_back(gap);
            placed_gaps_ += gap.count;
        }
    }

    // A swap of two global cables leaves two pairs of groups with two cables and two with none. Either cable
    // of a pair could be the one that has moved.
    void list_global_swaps() {
        std::vector<const std::vector<Link>*> doubled;
        std::size_t odd = 0;
        for (const auto& [ends, cables] : trunks_) {
            odd += std::abs(excess_of(cables));
            if (excess_of(cables) == 1) doubled.push_back(&cables);
        }
        if (found_.trunk != 1 || odd != 4 || doubled.size() != 2) return;
        const auto are_apart = [&](ChannelId sender, ChannelId receiver) {
            const unsigned a = groups_.of(graph_.fabric().channels()[sender].from);
            const unsigned b = groups_.of(graph_.target(receiver));
            return a != b && trunks_.at(std::minmax(a, b)).empty();
        };
        for (const Link& one : *doubled[0]) {
            for (const Link& two : *doubled[1]) {
                for (const ChannelId other : {two.channel, two.reverse}) {
                    if (!are_apart(one.channel, other) || !are_apart(other, one.channel)) continue;
                    found_.faults.swapped.push_back(swap_of(graph_.fabric(), one.channel, other));
                    found_.faults.swapped.back().one_of_several = true;
                }
            }
        }
    }

    const SwitchGraph& graph_;
    const Groups& groups_;
    unsigned top_;                                 // the level that has the global cables
    std::vector<std::vector<SwitchId>> gateways_;  // by group: its switches on that level
    std::vector<unsigned> globals_;                // by switch
    std::map<std::pair<unsigned, unsigned>, std::vector<Link>> trunks_;
    unsigned usual_size_ = 0;
    unsigned usual_globals_ = 0;
    std::size_t placed_gaps_ = 0;
    GroupCabling found_;
};

}  // namespace

GroupCabling audit_groups(const SwitchGraph& graph, const Groups& groups) {
    return GroupAudit(graph, groups).run();
}

}  // namespace ibweave
