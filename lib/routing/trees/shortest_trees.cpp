#include "routing/trees/shortest_trees.h"

#include <algorithm>

#include "fabric/names.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// The channel that comes back along a link, with what the rule says of it. Read in order, unlike the rule's
// own tables.
struct Inbound {
    Rank rank;
    std::uint16_t from;
    std::uint8_t arrival;
    Port port;
};

std::vector<Inbound> inbound_channels(const SwitchGraph& graph, const TurnRule& rule) {
    std::vector<Inbound> channels;
    for (const Link& link : graph.all_links()) {
        channels.push_back({rule.rank(link.reverse, 0), static_cast<std::uint16_t>(link.to),
                            static_cast<std::uint8_t>(rule.arrival(link.reverse)), link.peer_port});
    }
    return channels;
}

// A breadth-first search from the destination, in which each switch keeps the port that leaves the most
// room for others. That can still strand a switch, when a neighbour's shortest route begins with a turn that
// its packets may not make. The search is then repeated with a legal path from that switch pinned.
class ShortestSearch {
public:
    ShortestSearch(const SwitchGraph& graph, const TurnRule& rule)
        : graph_(graph),
          rule_(rule),
          inbound_(inbound_channels(graph, rule)),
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
        ceiling_[destination] = kNoLegalRoute;  // one class leaves the others as they are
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
        queue_.resize(graph_.size());
        queue_[0] = destination_;
        std::fill(bar_.begin(), bar_.end(), kClosed);
        // Local copies: a store of a byte could change any member, for all that the compiler knows.
        Rank* const bar = bar_.data();
        SwitchId* const queue = queue_.data();
        Ceiling* const ceilings = ceiling_.data();
        std::uint8_t* const hops = hops_.data();
        Port* const tree = tree_.data();
        const Port* const pin = pin_.data();
        const bool has_one_class = rule_.class_count() == 1;
        const std::size_t size = graph_.size();
        std::size_t final_up_to = 0, tail = 1;
        for (std::size_t i = 0; i < tail; ++i) {
            const SwitchId at = queue[i];
            const unsigned next_hops = hops[at] + 1;
            if (next_hops > kMaxSwitchHops || (tail == size && next_hops > hops[queue[tail - 1]])) break;
            for (; final_up_to < tail && hops[queue[final_up_to]] < next_hops; ++final_up_to)
                bar[queue[final_up_to]] = kTopRank;
            const Ceiling& beyond = ceilings[at];
            const std::span<const Link> links = graph_.links(at);
            const Inbound* const inbound = inbound_.data() + (links.data() - graph_.all_links().data());
            for (std::size_t k = 0; k < links.size(); ++k) {
                const auto [rank, from, arrival, port] = inbound[k];
                if (rank <= bar[from] || rank >= beyond[arrival]) continue;
                if (pin[from] != kNoPort && pin[from] != port) continue;
                const bool is_new = hops[from] == ShortestTrees::kUnreached;
                if (has_one_class) {
                    ceilings[from][0] = bar[from] = rank;
                } else {
                    const Ceiling ceiling = rule_.through(links[k].reverse, beyond);
                    if (!is_new && !is_roomier(ceiling, ceilings[from])) continue;
                    ceilings[from] = ceiling;
                }
                if (is_new) queue[tail++] = SwitchId(from);
                hops[from] = next_hops;
                tree[from] = port;
            }
        }
        queue_.resize(tail);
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
    std::vector<Inbound> inbound_;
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
