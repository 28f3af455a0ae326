// Heals one destination's tree. It visits only the switches whose route crossed a dead channel, and changes
// as few of them as it can: those nearest to the break, so that the ones behind them keep their entries.
#pragma once

#include <optional>
#include <tuple>

#include "fabric/update_plan.h"
#include "routing/healing/turn_order.h"

namespace ibweave {

// Each write of a stage leads onto a route that the stages before it have made whole.
struct HealingStages {
    std::vector<Stage> for_hosts{};
    std::vector<Stage> for_management{};  // to be sent after those
    std::vector<double> pairs;            // by switch: the host pairs that its writes bring back
};

class TreeHealer {
public:
    // `is_dead` and `load` are by channel. All arguments must outlive it.
    TreeHealer(const SwitchGraph& graph, const std::vector<bool>& is_dead, TurnOrder& order,
               std::vector<double> load, bool may_add_turns);

    // `breaks` are the switches whose entry names a dead channel. False if a host is left without a route.
    bool heal(Lid lid, std::span<const Port> entries, std::span<const SwitchId> breaks,
              HealingStages& stages);

private:
    // What a way may take. Each allows more than the one before.
    enum class Leeway : std::uint8_t { Uncrowded, Legal, NewTurns, Any };
    struct State {
        bool is_broken = false;
        unsigned senders = 0;  // whose broken routes pass here
        unsigned height = 0;   // hops from the furthest of them
        unsigned after = 0;    // the stage after which the route is whole or, if broken, may change
    };
    struct Arrival {
        TurnOrder::Lane lane;  // kNone for the packets that start at the switch
        unsigned arrival_class;
        bool operator==(const Arrival&) const = default;
    };
    struct Way {
        std::size_t new_turns = 0;
        unsigned hops = 0;
        double load = 0;
        const Link* link = nullptr;
        auto key() const { return std::tuple(new_turns, hops, load, link->port); }
    };

    template <class Visit>
    void for_each_child(SwitchId at, const Visit& visit) const;
    template <class Visit>
    void for_each_broken_child(SwitchId at, const Visit& visit) const;
    ChannelId out_of(SwitchId at) const { return graph_.channel(at, tree_[at]); }
    double pairs_of(SwitchId at) const { return static_cast<double>(state_[at].senders) / to_->lid_count; }
    SwitchId broken_parent(SwitchId at) const;
    void break_behind(std::vector<SwitchId>& switches);
    bool has_senders() const;
    void count_senders(const std::vector<SwitchId>& switches);
    bool heal_senders();
    bool heal_all(Leeway leeway, bool with_senders);
    bool heal_by_making_way(SwitchId at, Leeway leeway);
    bool give_way(SwitchId at, const std::vector<Arrival>& guests, Leeway leeway);
    bool heal_switch(SwitchId at, Leeway leeway);
    bool take_best_way(SwitchId at, Leeway leeway);
    void find_arrivals(SwitchId at);
    std::optional<Way> way_by(SwitchId at, const Link& link, Leeway leeway);
    void take(SwitchId at, const Link& link);

    const SwitchGraph& graph_;
    const Fabric& fabric_;
    const std::vector<bool>& is_dead_;
    TurnOrder& order_;
    std::vector<double> load_;
    double crowded_above_;
    bool may_add_turns_;

    // Of the destination in hand.
    Lid lid_ = kNoLid;
    const Endpoint* to_ = nullptr;
    bool is_for_hosts_ = false;
    HealingStages* stages_ = nullptr;
    std::vector<Port> tree_;
    std::vector<State> state_;
    std::vector<SwitchId> broken_;  // nearest to a break first

    std::vector<SwitchId> touched_;
    unsigned last_stage_ = 0;

    // Of the switch in hand.
    std::vector<Arrival> arrivals_;
    std::vector<TurnOrder::Turn> turns_;
    std::vector<Way> ways_;
    std::vector<SwitchId> behind_;
};

}  // namespace ibweave
