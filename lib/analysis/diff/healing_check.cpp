#include "analysis/diff/healing_check.h"

#include <algorithm>
#include <array>
#include <map>

#include "analysis/diff/mixed_fates.h"
#include "analysis/verify/multicast_check.h"
#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

using analysis::TurnUse;

class HealingCheck {
public:
    explicit HealingCheck(const Damage& damage)
        : damage_(damage),
          fabric_(damage.fabric),
          maps_(damage.turns.sl2vl()),
          turns_(damage.turns),
          hindrances_{.inactive = damage.dead},
          fates_(fabric_, hindrances_),
          behind_in_(fabric_.switches().size()),
          crossed_in_(fabric_.channels().size() * maps_.depth()) {}

    // Throws Error.
    void run(std::span<const Stage> stages, PlanVerdict& verdict) {
        std::map<Lid, std::vector<std::span<const EntryWrite>>> by_lid;
        for (const Stage& stage : stages) {
            for (auto first = stage.writes.begin(); first != stage.writes.end();) {
                const auto end = std::find_if(first, stage.writes.end(), [&](const EntryWrite& write) {
                    return write.lid != first->lid;
                });
                by_lid[first->lid].emplace_back(first, end);
                first = end;
            }
            verdict.entries += stage.writes.size();
        }
        for (const auto& [lid, steps] : by_lid) verdict.repaired_pairs += check_tree(lid, steps);
        if (has_new_turns_) check_turns();
    }

private:
    bool is_dead(const Channel& port) const { return std::ranges::binary_search(damage_.dead, port.cable); }
    // Null where packets leave the switches, or are dropped.
    const Channel* link_at(SwitchId at, Port port) const {
        if (raw(port) > fabric_.switches()[at].port_count) return nullptr;
        const Channel& out = fabric_.channel(at, port);
        return out.joins_switches() && !is_dead(out) ? &out : nullptr;
    }
    std::array<const Channel*, 2> links_at(SwitchId at) const {
        return {link_at(at, before_[at]), after_[at] != before_[at] ? link_at(at, after_[at]) : nullptr};
    }

    void begin_round() {
        ++round_;
        fates_.begin(lid_, before_, after_);
    }

    // Whichever entries of the stage its packets meet. Throws if they may circle.
    bool arrives(SwitchId at) {
        if (fates_.of(at) == analysis::Worst::Loops)
            throw Error("packets for LID {} may circle from {}", raw(lid_), switch_name(fabric_, at));
        return fates_.of(at) == analysis::Worst::Arrives;
    }

    // Returns the host pairs that arrive again.
    double check_tree(Lid lid, const std::vector<std::span<const EntryWrite>>& steps) {
        if (fabric_.endpoint_of(lid) == kNone) throw Error("it writes LID {}, which no port has", raw(lid));
        lid_ = lid;
        to_ = &fabric_.endpoints()[fabric_.endpoint_of(lid)];
        after_.assign(damage_.tables.toward(lid).begin(), damage_.tables.toward(lid).end());
        before_ = after_;
        begin_round();
        find_those_behind(steps);
        const auto first_broken =
            std::partition(behind_.begin(), behind_.end(), [&](SwitchId at) { return arrives(at); });
        for (const std::span<const EntryWrite> writes : steps) {
            for (const EntryWrite& write : writes) after_[write.at] = write.port;
            begin_round();
            for (auto at = behind_.begin(); at != behind_.end(); ++at) {
                if (!arrives(*at) && at < first_broken)
                    throw Error("it may break the route from {} to LID {}", switch_name(fabric_, *at),
                                raw(lid));
                if (to_->is_host()) send_from(*at);
            }
            for (const EntryWrite& write : writes) before_[write.at] = write.port;
        }
        begin_round();
        double hosts = 0;
        for (const SwitchId at : std::span(first_broken, behind_.end()))
            hosts += arrives(at) ? fabric_.switches()[at].host_count : 0;
        return to_->is_host() ? hosts / to_->lid_count : 0;
    }

    // Only a switch whose old route meets a written entry can get another route.
    void find_those_behind(const std::vector<std::span<const EntryWrite>>& steps) {
        behind_.clear();
        const auto add = [&](SwitchId at) {
            if (std::exchange(behind_in_[at], round_) != round_) behind_.push_back(at);
        };
        for (const std::span<const EntryWrite> writes : steps) {
            for (const EntryWrite& write : writes) add(write.at);
        }
        for (std::size_t next = 0; next < behind_.size(); ++next) {
            for (const Channel& port : fabric_.ports(behind_[next])) {
                if (port.joins_switches() && before_[port.to] == port.peer_port && !is_dead(port))
                    add(port.to);
            }
        }
    }

    void send_from(SwitchId at) {
        const Switch& own = fabric_.switches()[at];
        for (EndpointId id = own.self; id < own.self + own.endpoint_count; ++id) {
            if (!fabric_.endpoints()[id].is_host()) continue;
            pass(at, fabric_.endpoints()[id].switch_port, 0);
            if (maps_.depth() == 1) return;
        }
    }

    void pass(SwitchId at, Port in, unsigned came_by) {
        for (const Channel* out : links_at(at)) {
            if (out == nullptr) continue;
            const ChannelId id = fabric_.channel_id(at, out->port);
            if (fabric_.channel(at, in).joins_switches()) note({in, id, came_by, analysis::kHostTraffic});
            const unsigned map = maps_.map_number(maps_.turn(in, id));
            if (std::exchange(crossed_in_[id * maps_.depth() + map], round_) != round_)
                pass(out->to, out->peer_port, map);
        }
    }

    void note(const TurnUse& use) {
        has_new_turns_ |= !turns_.has(use);
        turns_.add(use);
    }

    // Of all stages together, since a packet of one may still be on its way during the next.
    void check_turns() {
        for (const TurnUse& use : multicast_turns(fabric_, maps_, damage_.multicast, analysis::kEverySl))
            turns_.add(use);
        for (ChannelId id{0}; id < fabric_.channels().size(); ++id) {
            if (is_dead(fabric_.channels()[id])) turns_.forget(fabric_, id);
        }
        if (const CreditLoop loop = turns_.credit_loop(fabric_, analysis::kHostTraffic); !loop.empty())
            throw Error("it may close the credit loop {}", credit_loop_text(fabric_, loop));
    }

    const Damage& damage_;
    const Fabric& fabric_;
    const analysis::Sl2VlIndex& maps_;
    analysis::UsedTurns turns_;
    bool has_new_turns_ = false;
    Hindrances hindrances_;
    analysis::MixedFates fates_;

    // Of the destination in hand: its entries at the start and at the end of a stage.
    Lid lid_ = kNoLid;
    const Endpoint* to_ = nullptr;
    std::vector<Port> before_, after_;
    std::vector<SwitchId> behind_;
    // A mark counts only in the round that has set it.
    unsigned round_ = 0;
    std::vector<unsigned> behind_in_;   // by switch
    std::vector<unsigned> crossed_in_;  // by channel and SL2VL map
};

}  // namespace

PlanVerdict check_healing(const Damage& damage, std::span<const Stage> stages) {
    PlanVerdict verdict;
    try {
        HealingCheck(damage).run(stages, verdict);
    } catch (const Error& fault) {
        verdict.fault = fault.what();
    }
    return verdict;
}

}  // namespace ibweave
