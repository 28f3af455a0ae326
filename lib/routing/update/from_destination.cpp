#include "routing/update/from_destination.h"

#include <optional>
#include <utility>

namespace ibweave {
namespace {

// Of one LID: how many entries change on the new route from each switch.
class ChangesAhead {
public:
    ChangesAhead(const Transition& transition, Lid lid)
        : transition_(transition), lid_(lid), counts_(transition.fabric.switches().size(), kUncounted) {}

    unsigned from(SwitchId at) {
        if (counts_[at] != kUncounted) return counts_[at];
        const Fabric& fabric = transition_.fabric;
        const Port port = transition_.to.unicast.port(at, lid_);
        const SwitchId next =
            raw(port) <= fabric.switches()[at].port_count ? fabric.channel(at, port).to : kNone;
        return counts_[at] =
                   (next != kNone ? from(next) : 0) + (port != transition_.from.unicast.port(at, lid_));
    }

private:
    static constexpr unsigned kUncounted = ~0U;

    const Transition& transition_;
    Lid lid_;
    std::vector<unsigned> counts_;
};

}  // namespace

UpdatePlan plan_from_destination(const Transition& transition) {
    std::vector<Stage> moves;
    Stage blanks{Stage::Kind::Blank};
    std::optional<ChangesAhead> ahead;
    Lid lid = kNoLid;
    for (const EntryWrite& write : stage_between(transition.from.unicast, transition.to.unicast).writes) {
        if (write.port == kNoPort) {
            blanks.writes.push_back(write);
            continue;
        }
        if (std::exchange(lid, write.lid) != write.lid) ahead.emplace(transition, lid);
        moves.resize(std::max<std::size_t>(moves.size(), ahead->from(write.at)), {Stage::Kind::Move});
        moves[ahead->from(write.at) - 1].writes.push_back(write);
    }
    UpdatePlan plan{std::move(moves)};
    if (!transition.hindrances.inactive.empty())
        plan.stages.insert(plan.stages.begin(), {Stage::Kind::Await});
    if (!blanks.writes.empty()) plan.stages.push_back(std::move(blanks));
    if (transition.from.sl2vl != transition.to.sl2vl) plan.stages.push_back({Stage::Kind::Sl2Vl});
    return plan;
}

}  // namespace ibweave
