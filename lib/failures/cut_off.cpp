// Bridges and articulation points, by one depth-first search (Hopcroft and Tarjan).
#include "failures/cut_off.h"

#include <algorithm>

#include "graph/switch_graph.h"

namespace ibweave::failures {
namespace {

class CutOffSearch {
public:
    explicit CutOffSearch(const Fabric& fabric)
        : fabric_(fabric),
          graph_(SwitchGraph::cabled(fabric)),
          hosts_in_(fabric.component_count()),
          visits_(graph_.size()),
          cut_off_(fabric) {
        for (const Switch& at : fabric.switches()) hosts_in_[at.component] += at.host_count;
    }

    ByLoss<unsigned> run() {
        for (SwitchId root{0}; root < graph_.size(); ++root) {
            if (visits_[root].number == 0) search_from(root);
        }
        return std::move(cut_off_);
    }

private:
    struct Visit {
        unsigned number = 0;
        unsigned earliest = 0;  // the lowest number that a cable from the subtree leads to
        SwitchId parent = kNone;
        CableId way_in = kNone;
        std::size_t next_link = 0;
        unsigned hosts_below = 0;      // in the subtree
        unsigned hosts_hanging = 0;    // in the subtrees that are joined through this switch alone
        unsigned fullest_hanging = 0;  // in one of those
    };

    void search_from(SwitchId root) {
        for (SwitchId at = enter(root, kNone, kNone); at != kNone;) {
            Visit& visit = visits_[at];
            if (visit.next_link == graph_.links(at).size()) {
                at = leave(at);
                continue;
            }
            const Link& link = graph_.links(at)[visit.next_link++];
            const CableId cable = fabric_.channels()[link.channel].cable;
            if (visits_[link.to].number == 0) {
                at = enter(link.to, at, cable);
            } else if (cable != visit.way_in) {
                visit.earliest = std::min(visit.earliest, visits_[link.to].number);
            }
        }
    }

    SwitchId enter(SwitchId at, SwitchId parent, CableId way_in) {
        ++entered_;
        visits_[at] = {.number = entered_,
                       .earliest = entered_,
                       .parent = parent,
                       .way_in = way_in,
                       .hosts_below = graph_.hosts(at)};
        return at;
    }

    // Returns the parent.
    SwitchId leave(SwitchId at) {
        const Visit& visit = visits_[at];
        const unsigned all = hosts_in_[graph_.component(at)];
        const unsigned above = all - graph_.hosts(at) - visit.hosts_hanging;
        cut_off_.switches[at] = all - std::max(above, visit.fullest_hanging);
        if (visit.parent == kNone) return kNone;

        Visit& parent = visits_[visit.parent];
        parent.earliest = std::min(parent.earliest, visit.earliest);
        parent.hosts_below += visit.hosts_below;
        if (visit.earliest >= parent.number) {
            parent.hosts_hanging += visit.hosts_below;
            parent.fullest_hanging = std::max(parent.fullest_hanging, visit.hosts_below);
        }
        if (visit.earliest > parent.number)
            cut_off_.cables[visit.way_in] = std::min(visit.hosts_below, all - visit.hosts_below);
        return visit.parent;
    }

    const Fabric& fabric_;
    SwitchGraph graph_;
    std::vector<unsigned> hosts_in_;  // by component
    ListBy<SwitchId, Visit> visits_;
    unsigned entered_ = 0;
    ByLoss<unsigned> cut_off_;
};

}  // namespace

ByLoss<unsigned> hosts_cut_off(const Fabric& fabric) {
    return CutOffSearch(fabric).run();
}

}  // namespace ibweave::failures
