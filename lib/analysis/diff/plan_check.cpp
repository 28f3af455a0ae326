#include "analysis/diff/plan_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/diff/mixed_turns.h"
#include "analysis/verify/route_tree.h"
#include "fabric/names.h"

namespace ibweave {
namespace analysis {
namespace {

// In order of gravity.
enum class Worst : std::uint8_t { Unseen, Arrives, InDoubt, Dropped, Loops };

class PlanCheck {
public:
    PlanCheck(const Transition& transition, const UpdatePlan& plan)
        : transition_(transition),
          plan_(plan),
          fabric_(transition.fabric),
          hindrances_(transition.hindrances),
          hosts_(addressed_hosts(fabric_)),
          senders_(hosts_),
          old_maps_(fabric_, transition.from.sl2vl),
          new_maps_(fabric_, transition.to.sl2vl),
          held_(transition.from.unicast),
          is_written_(held_.lid_count()) {
        for (const EndpointId id : fabric_.hosts()) {
            const Endpoint& host = fabric_.endpoints()[id];
            senders_[host.at] -=
                host.lid_count > 0 && is_inactive(fabric_.channels()[fabric_.channel_to(host)]);
        }
        for (const Stage& stage : plan.stages) {
            for (const EntryWrite& write : stage.writes) is_written_[raw(write.lid)] = true;
        }
        for (std::size_t lid = 0; lid < is_written_.size(); ++lid) {
            if (is_written_[lid]) written_.push_back(static_cast<Lid>(lid));
        }
        for (const Lid lid : written_)
            at_start_.push_back(worst_of(lid, held_.toward(lid), held_.toward(lid)));
    }

    PlanVerdict run() && {
        for (std::size_t i = 0; i < plan_.stages.size() && verdict_.fault.empty(); ++i) {
            const std::string fault = fault_of(plan_.stages[i]);
            if (!fault.empty()) verdict_.fault = fmt::format("stage {}: {}", i + 1, fault);
        }
        if (verdict_.fault.empty() && !has_reached_target())
            verdict_.fault = "it does not end at the new tables";
        hindrances_ = transition_.hindrances.after_activation(fabric_);
        count_changes();
        return std::move(verdict_);
    }

private:
    bool is_inactive(const Channel& channel) const {
        return std::ranges::binary_search(hindrances_.inactive, channel.cable);
    }

    // What can become of each switch's packets when any switch may use either port.
    std::vector<Worst> worst_of(Lid lid, std::span<const Port> first, std::span<const Port> second) const {
        std::vector<Worst> worst(first.size());
        const auto by = [&](const auto& follow, SwitchId at, Port port) {
            if (raw(port) > fabric_.switches()[at].port_count) return Worst::Dropped;
            const Channel& out = fabric_.channel(at, port);
            const bool delivers = out.endpoint != kNone && out.endpoint == fabric_.endpoint_of(lid);
            const Worst beyond = out.joins_switches() ? follow(follow, out.to)
                                 : delivers           ? Worst::Arrives
                                                      : Worst::Dropped;
            return is_inactive(out) ? std::max(beyond, Worst::Dropped) : beyond;
        };
        const std::span<const Doubt> doubts = hindrances_.doubts_of(lid);
        const auto follow = [&](const auto& self, SwitchId at) -> Worst {
            if (worst[at] != Worst::Unseen) return worst[at];
            worst[at] = Worst::Loops;  // as it is, if the search comes back here
            const Worst one = by(self, at, first[at]);
            if (const auto doubt = std::ranges::find(doubts, at, &Doubt::at); doubt != doubts.end()) {
                const Worst other = doubt->is_unread && fabric_.endpoint_of(lid) != kNone
                                        ? Worst::InDoubt
                                        : by(self, at, doubt->other);
                const bool is_certain = one == other || std::max(one, other) == Worst::Loops;
                return worst[at] = is_certain ? std::max(one, other) : Worst::InDoubt;
            }
            return worst[at] = first[at] == second[at] ? one : std::max(one, by(self, at, second[at]));
        };
        for (SwitchId at{0}; at < worst.size(); ++at) follow(follow, at);
        return worst;
    }

    // An entry in doubt may have just the port that has ceased to work, even if its other one now does.
    bool has_worsened_beyond_a_doubt(Lid lid, const std::vector<Worst>& was,
                                     const std::vector<Worst>& is) const {
        for (const Doubt& doubt : hindrances_.doubts_of(lid)) {
            for (const Port port : {held_.port(doubt.at, lid), doubt.other}) {
                if (raw(port) > fabric_.switches()[doubt.at].port_count) continue;
                const Channel& out = fabric_.channel(doubt.at, port);
                if (out.joins_switches() && !is_inactive(out) && is[out.to] > was[out.to]) return true;
            }
        }
        return false;
    }

    bool is_host(Lid lid) const {
        return fabric_.endpoint_of(lid) != kNone && fabric_.endpoints()[fabric_.endpoint_of(lid)].is_host();
    }

    void add_turns(Lid lid, std::span<const Port> first, std::span<const Port> second,
                   MixedTurns& turns) const {
        // Hosts go on sending to one that has gone.
        if (!is_host(lid) && fabric_.endpoint_of(lid) != kNone) return;
        const std::span<const Doubt> doubts = hindrances_.doubts_of(lid);
        if (doubts.empty()) return turns.add_unicast(first, second);
        std::vector<Port> with_doubts(second.begin(), second.end());
        for (const Doubt& doubt : doubts) with_doubts[doubt.at] = doubt.other;
        turns.add_unicast(first, with_doubts);
    }

    double pairs_from(const std::vector<unsigned>& hosts, SwitchId at, Lid lid) const {
        if (!is_host(lid)) return 0;
        const Endpoint& to = fabric_.endpoints()[fabric_.endpoint_of(lid)];
        return std::max(0.0, static_cast<double>(hosts[at]) - (at == to.at)) / to.lid_count;
    }

    // Of multicast, and of the LIDs that no stage writes.
    MixedTurns lasting_turns(std::vector<const Sl2VlIndex*> maps) const {
        MixedTurns turns(fabric_, std::move(maps));
        for (auto [group, ports] : transition_.from.multicast) {
            std::erase_if(ports, [&](ChannelId id) {
                const Channel& port = fabric_.channels()[id];
                return plan_.cuts_multicast && port.joins_switches() &&
                       !std::ranges::binary_search(hindrances_.stale, port.from);
            });
            turns.add_multicast(ports);
        }
        for (std::size_t number = 0; number < is_written_.size(); ++number) {
            const auto lid = static_cast<Lid>(number);
            if (!is_written_[number]) add_turns(lid, held_.toward(lid), held_.toward(lid), turns);
        }
        return turns;
    }

    MixedTurns lasting_turns_in(const Stage& stage) {
        if (stage.kind == Stage::Kind::Sl2Vl) {
            lasting_.reset();
            return lasting_turns({std::exchange(maps_, &new_maps_), &new_maps_});
        }
        if (!lasting_) lasting_ = lasting_turns({maps_});
        return *lasting_;
    }

    std::string fault_of(const Stage& stage) {
        if (stage.kind == Stage::Kind::Await) {
            hindrances_ = hindrances_.after_activation(fabric_);
            return "";
        }
        const bool blanks = stage.kind == Stage::Kind::Blank;
        MixedTurns turns = lasting_turns_in(stage);
        double dark = 0;
        auto write = stage.writes.begin();
        for (std::size_t i = 0; i < written_.size(); ++i) {
            const Lid lid = written_[i];
            const std::span<Port> after = held_.toward(lid);
            const std::vector<Port> before(after.begin(), after.end());
            const bool changes = write != stage.writes.end() && write->lid == lid;
            for (; write != stage.writes.end() && write->lid == lid; ++write) {
                if (blanks && write->port != kNoPort) return "it should only blank entries";
                if (hindrances_.is_fixed(write->at))
                    return fmt::format("{} takes no table", switch_name(fabric_, write->at));
                after[write->at] = write->port;
            }
            // Blanking adds nothing to what there was, so only what it leaves is judged.
            const std::span<const Port> other = blanks ? std::span<const Port>(after) : before;
            add_turns(lid, other, after, turns);
            if (!changes && verdict_.dark_pairs == 0 && !blanks) continue;
            const std::vector<Worst> was = worst_of(lid, before, before), is = worst_of(lid, other, after);
            const bool is_doubt_worse = has_worsened_beyond_a_doubt(lid, at_start_[i], is);
            for (SwitchId at{0}; at < is.size(); ++at) {
                if (is[at] == Worst::Arrives) continue;
                if (is[at] > at_start_[i][at] || (is_doubt_worse && at_start_[i][at] == Worst::InDoubt))
                    dark += pairs_from(senders_, at, lid);
                if (is[at] != Worst::Loops && (blanks || is[at] <= was[at])) continue;
                return fmt::format("packets from {} to LID {} can {}", switch_name(fabric_, at), raw(lid),
                                   is[at] == Worst::Loops ? "loop" : "be lost");
            }
        }
        if (write != stage.writes.end()) return "its entries are out of order";
        verdict_.dark_pairs = std::max(verdict_.dark_pairs, dark);
        const CreditLoop loop = turns.credit_loop();
        return loop.empty() ? "" : "a credit loop can form: " + credit_loop_text(fabric_, loop);
    }

    bool has_reached_target() const {
        for (std::size_t number = 1; number < held_.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            if (!std::ranges::equal(held_.toward(lid), transition_.to.unicast.toward(lid))) return false;
        }
        return true;
    }

    void count_changes() {
        double hosts = 0;
        for (const unsigned count : hosts_) hosts += count;
        verdict_.pairs = hosts * std::max(0.0, hosts - 1);
        for (std::size_t i = 0; i < written_.size(); ++i) {
            const Lid lid = written_[i];
            const std::span<const Port> before = transition_.from.unicast.toward(lid),
                                        after = held_.toward(lid);
            std::vector<Port> common(after.begin(), after.end());
            for (SwitchId at{0}; at < common.size(); ++at) {
                if (before[at] == after[at]) continue;
                common[at] = kNoPort;
                ++verdict_.entries;
            }
            const std::vector<Worst> at_end = worst_of(lid, after, after),
                                     unmoved = worst_of(lid, common, common);
            for (SwitchId at{0}; at < common.size(); ++at) {
                if (at_end[at] != Worst::Arrives || unmoved[at] == Worst::Arrives) continue;
                (at_start_[i][at] == Worst::Arrives ? verdict_.moved_pairs : verdict_.repaired_pairs) +=
                    pairs_from(hosts_, at, lid);
            }
        }
    }

    const Transition& transition_;
    const UpdatePlan& plan_;
    const Fabric& fabric_;
    Hindrances hindrances_;
    std::vector<unsigned> hosts_;    // by switch
    std::vector<unsigned> senders_;  // those of them whose cable is Active at the start
    Sl2VlIndex old_maps_, new_maps_;
    const Sl2VlIndex* maps_ = &old_maps_;
    ForwardingTables held_;
    std::vector<bool> is_written_;
    std::vector<Lid> written_;
    std::vector<std::vector<Worst>> at_start_;  // for each of written_
    std::optional<MixedTurns> lasting_;
    PlanVerdict verdict_;
};

}  // namespace
}  // namespace analysis

PlanVerdict check_plan(const Transition& transition, const UpdatePlan& plan) {
    return analysis::PlanCheck(transition, plan).run();
}

}  // namespace ibweave
