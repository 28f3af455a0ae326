#include "counters/roots.h"

#include <algorithm>

#include "counters/passages.h"
#include "counters/trees.h"

namespace ibweave::counters {
namespace {

class RootSearch {
public:
    explicit RootSearch(const FlowView& view)
        : view_(view), passages_(view), is_explained_(view.sides.size()) {}

    // The clearest causes come first. A less clear one counts only for a feeder that those leave unexplained.
    void search(SwitchId at) {
        std::vector<SideId> ports = view_.outputs(at);
        std::erase_if(ports, [&](SideId out) { return !view_.is_full(out) && !view_.waits(out); });
        double busiest = 0;
        for (const SideId out : ports) busiest = std::max(busiest, occupied(out));
        for (const Clarity clarity : {Clarity::Sure, Clarity::Likely, Clarity::Excused, Clarity::Lesser}) {
            std::vector<SideId> explained;
            for (const SideId out : ports) {
                if (clarity_of(out, busiest) != clarity) continue;
                const std::vector<SideId> feeders = view_.waiting_feeders(out);
                const bool explains_more =
                    std::ranges::any_of(feeders, [&](SideId in) { return !is_explained_[in]; });
                if (!feeders.empty() && (explains_more || clarity == Clarity::Likely))
                    add(out, feeders, clarity);
                explained.insert(explained.end(), feeders.begin(), feeders.end());
            }
            for (const SideId in : explained) is_explained_[in] = true;
        }
    }

    std::vector<Root> roots;

private:
    enum class Clarity { Sure, Likely, Excused, Lesser };

    double occupied(SideId out) const {
        return view_.activity.ports[out].busy.value_or(0) + view_.waiting(out);
    }

    // A port with a standing queue is never idle, so one that idles more than another of its switch is the
    // lesser.
    Clarity clarity_of(SideId out, double busiest) const {
        constexpr double kAsBusy = 0.01;
        if (!view_.is_full(out) || (view_.waits(out) && view_.sides.host(far_side(out)) == kNone))
            return Clarity::Sure;
        const Passages::Filling filling = passages_.filling(out);
        return occupied(out) < busiest - kAsBusy      ? Clarity::Lesser
               : filling == Passages::Filling::Passed ? Clarity::Excused
               : filling == Passages::Filling::Merged ? Clarity::Sure
                                                      : Clarity::Likely;
    }

    // A port that waits for another switch is part of a tree, and no root.
    void add(SideId out, const std::vector<SideId>& feeders, Clarity clarity) {
        Root root{out, Root::Kind::SlowHost, view_.sides.host(far_side(out)), clarity == Clarity::Sure};
        if (root.host == kNone && view_.waits(out)) return;
        if (view_.is_full(out)) {
            root.host = passages_.sole_receiver(out);
            root.kind = root.host != kNone ? Root::Kind::HotHost : Root::Kind::HotCable;
        }
        for (const SideId in : feeders) root.lost_gbps += view_.waiting(in) * view_.sides.gbps(in);
        roots.push_back(root);
    }

    const FlowView& view_;
    Passages passages_;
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
