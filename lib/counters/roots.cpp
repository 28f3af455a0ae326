#include "counters/roots.h"

#include <algorithm>
#include <cmath>

#include "counters/trees.h"
#include "graph/disjoint_sets.h"

namespace ibweave::counters {
namespace {

// A stream that fills a port and passes through a switch whole fills a port on either side of it, and neither
// waits. So full inputs and outputs are grouped by which could be such a pair, and counted.
class Streams {
public:
    struct Group {
        unsigned inputs = 0;
        unsigned outputs = 0;
    };

    explicit Streams(const FlowView& view)
        : view_(view), sets_(2 * view.sides.size()), groups_(2 * view.sides.size()) {
        for (SwitchId at{0}; at < view.fabric.switches().size(); ++at) {
            const std::vector<SideId> ports = view.outputs(at);
            for (const SideId port : ports) {
                for (const SideId out : onward(far_side(port))) sets_.join(as_input(far_side(port)), out);
            }
            for (const SideId port : ports) {
                groups_[sets_.find(port)].outputs += view.is_full(port);
                groups_[sets_.find(as_input(far_side(port)))].inputs += view.is_full(far_side(port));
            }
        }
    }

    Group of_output(SideId out) { return groups_[sets_.find(out)]; }

    // The host that all of a full port's traffic seems to go to, or kNone.
    EndpointId sole_receiver(SideId start) {
        std::vector<SideId> met{start};
        for (std::size_t next = 0; next < met.size(); ++next) {
            const SideId port = met[next];
            if (const EndpointId host = view_.sides.host(far_side(port)); host != kNone) return host;
            if (const Group group = groups_[sets_.find(as_input(port))]; group.inputs > group.outputs)
                continue;
            for (const SideId out : onward(port)) {
                if (met.size() < kMaxPorts && std::ranges::find(met, out) == met.end()) met.push_back(out);
            }
        }
        return kNone;
    }

private:
    unsigned as_input(SideId side) const { return view_.sides.size() + side; }

    // The full ports by which a full port's traffic may leave the next switch whole.
    std::vector<SideId> onward(SideId in) const {
        constexpr double kAlike = 0.03;
        std::vector<SideId> found;
        const ChannelId back = view_.sides.channel(far_side(in));
        if (back == kNone || !view_.is_full(in)) return found;
        for (const SideId out : view_.outputs(view_.fabric.channels()[back].from)) {
            if (view_.is_full(out) && view_.can_feed(in, out) &&
                std::abs(view_.gbps(in) - view_.gbps(out)) <= kAlike * view_.gbps(in))
                found.push_back(out);
        }
        return found;
    }

    const FlowView& view_;
    DisjointSets<unsigned> sets_;
    std::vector<Group> groups_;
};

class RootSearch {
public:
    explicit RootSearch(const FlowView& view)
        : view_(view), streams_(view), is_explained_(view.sides.size()) {}

    // The clearest causes come first. A less clear one counts only for a feeder that those leave unexplained.
    void search(SwitchId at) {
        const std::vector<SideId> ports = view_.outputs(at);
        for (const Clarity clarity : {Clarity::Sure, Clarity::OneOfSeveral, Clarity::Excused}) {
            std::vector<SideId> explained;
            for (const SideId out : ports) {
                if (!view_.is_full(out) && !view_.waits(out)) continue;
                if (clarity_of(out) != clarity) continue;
                const std::vector<SideId> feeders = view_.waiting_feeders(out);
                const bool explains_more =
                    std::ranges::any_of(feeders, [&](SideId in) { return !is_explained_[in]; });
                if (!feeders.empty() && (explains_more || clarity == Clarity::OneOfSeveral))
                    add(out, feeders, clarity);
                explained.insert(explained.end(), feeders.begin(), feeders.end());
            }
            for (const SideId in : explained) is_explained_[in] = true;
        }
    }

    std::vector<Root> roots;

private:
    enum class Clarity { Sure, OneOfSeveral, Excused };

    Clarity clarity_of(SideId out) {
        const Streams::Group group = streams_.of_output(out);
        return !view_.is_full(out) || group.inputs == 0 ? Clarity::Sure
               : group.inputs < group.outputs           ? Clarity::OneOfSeveral
                                                        : Clarity::Excused;
    }

    // A port that waits for another switch is part of a tree, and no root.
    void add(SideId out, const std::vector<SideId>& feeders, Clarity clarity) {
        Root root{out, Root::Kind::SlowHost, view_.sides.host(far_side(out)), clarity == Clarity::Sure};
        if (root.host == kNone && view_.waits(out)) return;
        if (view_.is_full(out)) {
            root.host = streams_.sole_receiver(out);
            root.kind = root.host != kNone ? Root::Kind::HotHost : Root::Kind::HotCable;
        }
        for (const SideId in : feeders) root.lost_gbps += view_.waiting(in) * view_.sides.gbps(in);
        roots.push_back(root);
    }

    const FlowView& view_;
    Streams streams_;
    std::vector<bool> is_explained_;  // by side
};

}  // namespace

bool Root::has_victims(const Sides& sides) const {
    constexpr double kLeastShare = 0.03;
    return victim_gbps >= kLeastShare * sides.gbps(port);
}

std::vector<Root> find_roots(const FlowView& view) {
    RootSearch search(view);
    for (SwitchId at{0}; at < view.fabric.switches().size(); ++at) search.search(at);
    std::vector<Root> roots = std::move(search.roots);
    const auto gravity = [](const Root& root) { return std::pair(root.is_sure, root.lost_gbps); };
    std::ranges::stable_sort(roots, std::greater(), gravity);
    const std::span<Root> worst = std::span(roots).first(std::min(roots.size(), kMostTrees));
    grow_trees(view, worst);
    std::ranges::stable_sort(worst, std::greater(), gravity);
    return roots;
}

}  // namespace ibweave::counters
