// A route is the same in every stage until it meets an entry that some stage writes. So all routes are
// followed once up to there, and each stage follows only the rest.
#include "analysis/diff/plan_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/diff/mixed_fates.h"
#include "analysis/diff/mixed_turns.h"
#include "analysis/verify/route_tree.h"
#include "fabric/names.h"

namespace ibweave {
namespace analysis {
namespace {

constexpr std::size_t kMostDarkRoutes = 10;

// What a plan can change in the routes to one LID.
struct Touched {
    std::vector<SwitchId> written;  // by any stage
    // All but those whose packets arrive without meeting a written entry; ascending, and in 16 bits, since
    // they may be all switches of all LIDs.
    std::vector<std::uint16_t> exposed;
    std::vector<MixedTurns::Packet> stopped;  // at the written entries, under the present maps
};

class PlanCheck {
public:
    PlanCheck(const Transition& transition, const UpdatePlan& plan, Lenience lenience)
        : transition_(transition),
          plan_(plan),
          lenience_(lenience),
          fabric_(transition.fabric),
          hindrances_(transition.hindrances),
          hosts_(addressed_hosts(fabric_)),
          senders_(hosts_),
          old_maps_(fabric_, transition.from.sl2vl),
          new_maps_(fabric_, transition.to.sl2vl),
          held_(transition.from.unicast),
          touched_(held_.lid_count()),
          at_start_(fabric_, transition.hindrances),
          was_(fabric_, hindrances_),
          is_(fabric_, hindrances_) {
        for (const EndpointId id : fabric_.hosts()) {
            const Endpoint& host = fabric_.endpoints()[id];
            senders_[host.at] -=
                host.lid_count > 0 && is_inactive(fabric_.channels()[fabric_.channel_to(host)]);
        }
        find_written();
        for (const Lid lid : written_) find_exposed(lid);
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

    void find_written() {
        std::vector<bool> is_met(held_.lid_count() * held_.switch_count());
        for (const Stage& stage : plan_.stages) {
            for (const EntryWrite& write : stage.writes) {
                auto met = is_met[raw(write.lid) * held_.switch_count() + write.at];
                if (!met) touched_[raw(write.lid)].written.push_back(write.at);
                met = true;
            }
        }
        for (std::size_t lid = 0; lid < touched_.size(); ++lid) {
            if (!touched_[lid].written.empty()) written_.push_back(static_cast<Lid>(lid));
        }
    }

    void find_exposed(Lid lid) {
        Touched& touched = touched_[raw(lid)];
        std::vector<Port> unwritten(held_.toward(lid).begin(), held_.toward(lid).end());
        for (const SwitchId at : touched.written) unwritten[at] = kNoPort;
        at_start_.begin(lid, unwritten);
        for (SwitchId at{0}; at < unwritten.size(); ++at) {
            if (at_start_.of(at) != Worst::Arrives) touched.exposed.push_back(at);
        }
    }

    // An entry in doubt may have just the port that has ceased to work, even if its other one now does.
    bool has_worsened_beyond_a_doubt(Lid lid) {
        for (const Doubt& doubt : hindrances_.doubts_of(lid)) {
            for (const Port port : {held_.port(doubt.at, lid), doubt.other}) {
                if (raw(port) > fabric_.switches()[doubt.at].port_count) continue;
                const Channel& out = fabric_.channel(doubt.at, port);
                if (out.joins_switches() && !is_inactive(out) && is_.of(out.to) > at_start_.of(out.to))
                    return true;
            }
        }
        return false;
    }

    bool is_host(Lid lid) const {
        return fabric_.endpoint_of(lid) != kNone && fabric_.endpoints()[fabric_.endpoint_of(lid)].is_host();
    }

    // Hosts go on sending to one that has gone.
    bool gets_host_traffic(Lid lid) const { return is_host(lid) || fabric_.endpoint_of(lid) == kNone; }

    // The held ports, but the other one of each entry in doubt. Valid until the next call.
    std::span<const Port> second_ports(Lid lid) {
        const std::span<const Port> held = held_.toward(lid);
        const std::span<const Doubt> doubts = hindrances_.doubts_of(lid);
        if (doubts.empty()) return held;
        with_doubts_.assign(held.begin(), held.end());
        for (const Doubt& doubt : doubts) with_doubts_[doubt.at] = doubt.other;
        return with_doubts_;
    }

    double pairs_from(const std::vector<unsigned>& hosts, SwitchId at, Lid lid) const {
        if (!is_host(lid)) return 0;
        const Endpoint& to = fabric_.endpoints()[fabric_.endpoint_of(lid)];
        return std::max(0.0, static_cast<double>(hosts[at]) - (at == to.at)) / to.lid_count;
    }

    // Of multicast, and of all routes up to the entries that some stage writes.
    MixedTurns lasting_turns(std::vector<const Sl2VlIndex*> maps) {
        MixedTurns turns(fabric_, std::move(maps));
        for (auto [group, ports] : transition_.from.multicast) {
            std::erase_if(ports, [&](ChannelId id) {
                const Channel& port = fabric_.channels()[id];
                return plan_.cuts_multicast && port.joins_switches() &&
                       !std::ranges::binary_search(hindrances_.stale, port.from);
            });
            turns.add_multicast(ports);
        }
        for (std::size_t number = 0; number < touched_.size(); ++number) {
            const auto lid = static_cast<Lid>(number);
            Touched& touched = touched_[number];
            if (gets_host_traffic(lid))
                touched.stopped =
                    turns.add_unicast_up_to(touched.written, held_.toward(lid), second_ports(lid));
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
        std::vector<std::pair<SwitchId, Lid>> dark_routes;
        auto write = stage.writes.begin();
        for (const Lid lid : written_) {
            const Touched& touched = touched_[raw(lid)];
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
            if (gets_host_traffic(lid))
                turns.add_unicast_from(touched.written, touched.stopped, other, second_ports(lid));
            if (!changes && verdict_.dark_pairs == 0 && !blanks) continue;
            at_start_.begin(lid, transition_.from.unicast.toward(lid));
            was_.begin(lid, before);
            is_.begin(lid, other, after);
            const bool is_doubt_worse = has_worsened_beyond_a_doubt(lid);
            for (const std::uint16_t number : touched.exposed) {
                const SwitchId at(number);
                const Worst is = is_.of(at);
                if (is == Worst::Arrives) continue;
                if (is > at_start_.of(at) || (is_doubt_worse && at_start_.of(at) == Worst::InDoubt)) {
                    const double pairs = pairs_from(senders_, at, lid);
                    dark += pairs;
                    if (pairs > 0 && dark_routes.size() < kMostDarkRoutes) dark_routes.emplace_back(at, lid);
                }
                if (is != Worst::Loops && (blanks || is <= was_.of(at))) continue;
                verdict_.has_loop |= is == Worst::Loops && gets_host_traffic(lid);
                if (lenience_ == Lenience::All) continue;
                return fmt::format("packets from {} to LID {} can {}", switch_name(fabric_, at), raw(lid),
                                   is == Worst::Loops ? "loop" : "be lost");
            }
        }
        if (write != stage.writes.end()) return "its entries are out of order";
        if (dark > verdict_.dark_pairs) verdict_.dark_routes = std::move(dark_routes);
        verdict_.dark_pairs = std::max(verdict_.dark_pairs, dark);
        const CreditLoop loop = turns.credit_loop();
        verdict_.has_loop |= !loop.empty();
        return loop.empty() || lenience_ != Lenience::None
                   ? ""
                   : "a credit loop can form: " + credit_loop_text(fabric_, loop);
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
        MixedFates unmoved(fabric_, hindrances_);
        for (const Lid lid : written_) {
            const Touched& touched = touched_[raw(lid)];
            const std::span<const Port> before = transition_.from.unicast.toward(lid),
                                        after = held_.toward(lid);
            std::vector<Port> common(after.begin(), after.end());
            for (const SwitchId at : touched.written) {
                if (before[at] == after[at]) continue;
                common[at] = kNoPort;
                ++verdict_.entries;
            }
            at_start_.begin(lid, before);
            is_.begin(lid, after);
            unmoved.begin(lid, common);
            for (const std::uint16_t number : touched.exposed) {
                const SwitchId at(number);
                if (is_.of(at) != Worst::Arrives || unmoved.of(at) == Worst::Arrives) continue;
                (at_start_.of(at) == Worst::Arrives ? verdict_.moved_pairs : verdict_.repaired_pairs) +=
                    pairs_from(hosts_, at, lid);
            }
        }
    }

    const Transition& transition_;
    const UpdatePlan& plan_;
    Lenience lenience_;
    const Fabric& fabric_;
    Hindrances hindrances_;
    std::vector<unsigned> hosts_;    // by switch
    std::vector<unsigned> senders_;  // those of them whose cable is Active at the start
    Sl2VlIndex old_maps_, new_maps_;
    const Sl2VlIndex* maps_ = &old_maps_;
    ForwardingTables held_;
    std::vector<Touched> touched_;  // by LID
    std::vector<Lid> written_;
    MixedFates at_start_, was_, is_;  // before the plan, before the stage, and during it
    std::vector<Port> with_doubts_;
    std::optional<MixedTurns> lasting_;
    PlanVerdict verdict_;
};

}  // namespace
}  // namespace analysis

PlanVerdict check_plan(const Transition& transition, const UpdatePlan& plan, Lenience lenience) {
    return analysis::PlanCheck(transition, plan, lenience).run();
}

PlanVerdict check_unstaged(const Transition& transition) {
    return check_plan(transition, {{stage_between(transition.from.unicast, transition.to.unicast)}},
                      Lenience::All);
}

}  // namespace ibweave
