#include "analysis/verify/losses.h"

#include <algorithm>
#include <set>

#include "analysis/verify/path.h"

namespace ibweave::analysis {

Losses::Losses(const Fabric& fabric, const ForwardingTables& tables, const Partitions* partitions)
    : fabric_(fabric),
      tables_(tables),
      partitions_(partitions),
      component_sizes_(fabric.component_count()),
      hosts_(raw(fabric.top_lid()) + 1),
      management_(hosts_.size()) {
    for (const Switch& at : fabric.switches()) ++component_sizes_[at.component];
}

void Losses::count(const RouteTree& tree) {
    const Endpoint& destination = tree.destination();
    const unsigned component = fabric_.switches()[destination.at].component;
    if (tree.arriving().size() == component_sizes_[component] && tree.greatest_depth() + 2 <= kMaxHops)
        return;
    for (SwitchId id{0}; id < fabric_.switches().size(); ++id) {
        const Switch& at = fabric_.switches()[id];
        const unsigned cables =
            tree.arrives(id) ? tree.depth(id) + cables_to_switch(destination) : kMaxHops + 1;
        if (cables < kMaxHops || at.component != component) continue;
        for (EndpointId from = at.self; from < at.self + at.endpoint_count; ++from) {
            const Endpoint& source = fabric_.endpoints()[from];
            if (source.lid_count == 0 || &source == &destination) continue;
            if (cables + cables_to_switch(source) <= kMaxHops) continue;
            if (partitions_ != nullptr && !partitions_->may_talk(from, fabric_.endpoint_of(tree.lid())))
                continue;
            Lost& lost = (source.is_host() && destination.is_host() ? hosts_ : management_)[raw(tree.lid())];
            if (lost.pairs++ == 0) lost.first_source = from;
            lost.looping += tree.loops(id);
        }
    }
}

void Losses::report(const std::vector<Lost>& by_lid, TrafficVerdict& verdict) const {
    std::set<std::pair<SwitchId, PathEnd>> told;
    for (std::size_t index = 0; index < by_lid.size(); ++index) {
        const Lost& lost = by_lid[index];
        verdict.lost_pairs += lost.pairs;
        verdict.looping_pairs += lost.looping;
        if (lost.pairs == 0 || told.size() == kProblemsListed) continue;
        const auto lid = static_cast<Lid>(index);
        const PacketPath path = follow_path(fabric_, tables_, lost.first_source, lid);
        if (told.emplace(path.last, path.end).second) {
            verdict.problems.push_back(path_problem(fabric_, tables_, path, lid));
        }
    }
}

void Losses::report(Verdict& verdict) const {
    report(hosts_, verdict.hosts);
    report(management_, verdict.management);
    for (EndpointId id{0}; id < fabric_.endpoints().size(); ++id) {
        if (fabric_.endpoints()[id].lid_count == 0) verdict.unaddressed.push_back(id);
    }
    verdict.unjoined_host_pairs = unjoined_host_pairs(fabric_);
}

}  // namespace ibweave::analysis
