#include "routing/trees/shortest_trees.h"

#include <algorithm>

#include "fabric/names.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// For each link, the rank of the channel that comes back along it. Read in order, unlike the rule's own
// table.
std::vector<Rank> inbound_ranks(const SwitchGraph& graph, const TurnRule& rule) {
    std::vector<Rank> ranks;
    for (const Link& link : graph.all_links()) ranks.push_back(rule.rank(link.reverse, 0));
    return ranks;
}

// A breadth-first search from the destination, in which each switch keeps the port that leaves the most
// room for others. That can still strand a switch, when a neighbour's shortest route begins with a turn that
// its packets may not make. The search is then repeated with a legal path from that switch pinned.
class ShortestSearch {
public:
    ShortestSearch(const SwitchGraph& graph, const TurnRule& rule)
        : graph_(graph),
          rule_(rule),
          inbound_(inbound_ranks(graph, rule)),
          bar_(graph.size()),
          ceiling_(graph.size()),
          pin_(graph.size()) {}

    void run(SwitchId destination, Tree tree, std::span<std::uint8_t> hops) {
        destination_ = destination;
        tree_ = tree;
        hops_ = hops;
        std::fill(pin_.begin(), pin_.end(), kNoPort);
        for (std::size_t attempt = 0;; ++attempt) {
            spread_legally();
            const SwitchId stranded = first_stranded();
            if (stranded == kNone) break;
            if (attempt > graph_.size() || !pin_a_legal_path()) refuse(stranded);
        }
        spread_freely();
        if (const SwitchId far = first_unreached(); far != kNone) refuse(far);
    }

private:
    // One legal way for packets of one arrival class to get from a switch to the destination.
    struct Label {
        SwitchId at;
        Port port;
        std::uint32_t onward;  // index of the label at the next switch
        Ceiling ceiling;
        unsigned hops;
    };

    bool reached(SwitchId at) const { return hops_[at] != ShortestTrees::kUnreached; }
    bool is_missing(SwitchId at) const {
        return !reached(at) && graph_.component(at) == graph_.component(destination_);
    }
    bool is_stranded(SwitchId at) const { return is_missing(at) && rule_.binds(graph_, at, destination_); }

    SwitchId first_stranded() const {
        for (SwitchId at{0}; at < graph_.size() && queue_.size() < graph_.size(); ++at) {
            if (is_stranded(at)) return at;
        }
        return kNone;
    }

    SwitchId first_unreached() const {
        for (SwitchId at{0}; at < graph_.size() && queue_.size() < graph_.size(); ++at) {
            if (is_missing(at)) return at;
        }
        return kNone;
    }

    [[noreturn]] void refuse(SwitchId from) const {
        throw Mismatch(
            "no deadlock-free route within the limit of {} hops leads from {} to {}; add cables to shorten "
            "it",
            kMaxHops, switch_name(graph_.fabric(), from), switch_name(graph_.fabric(), destination_));
    }

    void spread_legally() {
        std::fill(tree_.begin(), tree_.end(), kNoPort);
        std::fill(hops_.begin(), hops_.end(), ShortestTrees::kUnreached);
        hops_[destination_] = 0;
        ceiling_[destination_] = kAtDestination;
        queue_.assign(1, destination_);
        std::fill(bar_.begin(), bar_.end(), kClosed);
        Rank* const bar = bar_.data();
        std::size_t final_up_to = 0;
        for (std::size_t i = 0; i < queue_.size(); ++i) {
            const SwitchId at = queue_[i];
            const unsigned next_hops = hops_[at] + 1;
            if (next_hops > kMaxSwitchHops) break;
            if (queue_.size() == graph_.size() && next_hops > hops_[queue_.back()]) break;
            for (; final_up_to < queue_.size() && hops_[queue_[final_up_to]] < next_hops; ++final_up_to) {
                bar[queue_[final_up_to]] = kTopRank;
            }
            const Ceiling beyond = ceiling_[at];
            const Rank* inbound = inbound_.data() + (graph_.links(at).data() - graph_.all_links().data());
            for (const Link& link : graph_.links(at)) {
                const SwitchId from = link.to;
                if (*inbound++ <= bar[from] || !rule_.admits(link.reverse, beyond)) continue;
                if (pin_[from] != kNoPort && pin_[from] != link.peer_port) continue;
                const Ceiling ceiling = rule_.through(link.reverse, beyond);
                if (!reached(from)) {
                    queue_.push_back(from);
                } else if (!is_roomier(ceiling, ceiling_[from])) {
                    continue;
                }
                hops_[from] = next_hops;
                ceiling_[from] = ceiling;
                if (rule_.class_count() == 1) bar[from] = ceiling[0];
                tree_[from] = link.peer_port;
            }
        }
    }

    static bool is_roomier(const Ceiling& a, const Ceiling& b) {
        std::int64_t lead = 0;
        for (unsigned k = 0; k < kMaxArrivalClasses; ++k) lead += std::int64_t{a[k]} - b[k];
        return lead > 0;
    }

    // Takes in the switches that the rule does not bind.
    void spread_freely() {
        for (std::size_t i = 0; i < queue_.size() && queue_.size() < graph_.size(); ++i) {
            const SwitchId at = queue_[i];
            for (const Link& link : graph_.links(at)) {
                if (reached(link.to) || hops_[at] == kMaxSwitchHops) continue;
                hops_[link.to] = hops_[at] + 1;
                tree_[link.to] = link.peer_port;
                queue_.push_back(link.to);
            }
        }
    }

    // Searches paths rather than trees: a switch is visited again whenever a longer way raises its ceiling.
    bool pin_a_legal_path() {
        std::vector<Ceiling> best(graph_.size(), kNoLegalRoute);
        best[destination_] = kAtDestination;
        labels_.assign(1, {destination_, kNoPort, kNone, kAtDestination, 0});
        for (std::uint32_t i = 0; i < labels_.size() && labels_[i].hops < kMaxSwitchHops; ++i) {
            const Label label = labels_[i];
            for (const Link& link : graph_.links(label.at)) {
                if (!rule_.admits(link.reverse, label.ceiling) || link.port == label.port) continue;
                const Ceiling ceiling = rule_.through(link.reverse, label.ceiling);
                bool raised = false;
                for (unsigned k = 0; k < rule_.class_count(); ++k) {
                    raised |= ceiling[k] > best[link.to][k];
                    best[link.to][k] = std::max(best[link.to][k], ceiling[k]);
                }
                if (!raised) continue;
                labels_.push_back({link.to, link.peer_port, i, ceiling, label.hops + 1});
                if (is_stranded(link.to)) return pin_path_from(i);
            }
        }
        return false;
    }

    bool pin_path_from(std::uint32_t first) {
        bool changed = false;
        for (std::uint32_t i = first; labels_[i].at != destination_; i = labels_[i].onward) {
            const Label& label = labels_[i];
            if (reached(label.at) && !is_roomier(label.ceiling, ceiling_[label.at]) && changed) break;
            changed |= pin_[label.at] != label.port;
            pin_[label.at] = label.port;
        }
        return changed;
    }

    const SwitchGraph& graph_;
    const TurnRule& rule_;
    std::vector<Rank> inbound_;
    std::vector<Rank> bar_;  // by switch: a channel from it is of interest only above this rank
    SwitchId destination_ = kNone;
    Tree tree_;
    std::span<std::uint8_t> hops_;
    std::vector<Ceiling> ceiling_;
    std::vector<Port> pin_;
    std::vector<SwitchId> queue_;
    std::vector<Label> labels_;
};

}  // namespace

ShortestTrees::ShortestTrees(const Problem& problem, const TurnRule& rule)
    : size_(problem.graph.size()), ports_(size_ * size_), hops_(size_ * size_) {
    std::vector<ShortestSearch> searches(problem.workers.count(), ShortestSearch(problem.graph, rule));
    problem.workers.for_each(size_, [&](std::size_t destination, unsigned worker) {
        searches[worker].run(SwitchId(destination), {&ports_[destination * size_], size_},
                             {&hops_[destination * size_], size_});
    });
}

}  // namespace ibweave
