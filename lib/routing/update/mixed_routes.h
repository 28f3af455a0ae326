// The routes to one LID during a stage, when a switch may send by the port that it held or by a second one.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "routing/update/dependencies.h"

namespace ibweave {

class MixedRoutes {
public:
    // InDoubt: the route meets an entry that is in doubt, so it may work.
    enum class Fate : std::uint8_t { Unknown, Loops, Dropped, InDoubt, Arrives };

    // Of host traffic at a switch.
    struct Arrival {
        ChannelId by;
        LayerSet on;
    };

    MixedRoutes(const Transition& transition, const TurnLayers& layers);

    void set_inactive(const std::vector<CableId>& cables);

    // Only the entries in doubt have a second port yet. `ports` is read only where the calls below lead, and
    // must stay as it is meanwhile.
    void begin(Lid lid, std::span<const Port> ports);

    // What becomes of a switch's packets on the held ports.
    Fate fate(SwitchId at);
    bool arrives_by(SwitchId at, Port port);
    // Switch-to-switch cables until the held ports lead no further. They must have no loop.
    unsigned depth(SwitchId at);

    // Adds the waits of host traffic on the held ports. If one is refused, refused_at() has the switch where
    // that was, and the one before it.
    bool add_waits(Dependencies& waits);
    std::array<SwitchId, 2> refused_at() const { return refused_at_; }
    // The same in two parts, for ports that change only at `stops`. The first is for waits that are not
    // sorted, holds whatever the stops' ports are, and returns the traffic that comes to them. Each needs its
    // own begin().
    std::vector<Arrival> add_waits_up_to(std::span<const SwitchId> stops, Dependencies& waits);
    bool add_waits_from(std::span<const SwitchId> stops, std::span<const Arrival> stopped,
                        Dependencies& waits);

    // After add_waits(), or for a stop after add_waits_from(). Gives the switch a second port, unless some
    // mix would then have a forwarding loop or a credit loop.
    bool try_port(SwitchId at, Port port, Dependencies& waits);

private:
    struct Way {
        ChannelId channel = kNone;  // kNone unless it leads to a switch
        LayerSet carries = 0;       // host traffic
    };
    struct State {
        std::uint32_t round = 0;  // the rest is left over from another begin() unless this is round_
        Fate fate = Fate::Unknown;
        bool is_stop = false;
        std::uint16_t depth = 0;
        std::array<Way, 2> ways{};
    };

    State& state(SwitchId at);
    ChannelId channel_of(SwitchId at, Port port) const;
    ChannelId link_of(SwitchId at, Port port) const;
    bool may_lead_to(SwitchId from, SwitchId to);
    void load(Way& way, LayerSet layers);
    void load_from_hosts(SwitchId at);
    bool turn(Arrival arrival, Way& way, Dependencies& waits);
    bool spread(Dependencies& waits);

    const Fabric& fabric_;
    const Hindrances& hindrances_;
    const TurnLayers& layers_;
    std::vector<bool> is_inactive_;  // by channel
    std::vector<SwitchId> host_switches_;

    EndpointId destination_ = kNone;
    bool leads_to_host_ = false;
    std::span<const Port> ports_;
    std::span<const Doubt> doubts_;
    std::vector<State> states_;
    std::uint32_t round_ = 0;
    std::vector<Arrival> arrivals_;  // still to be passed on
    std::vector<Arrival> stopped_;
    std::vector<std::pair<Way*, LayerSet>> undo_;
    std::array<SwitchId, 2> refused_at_{};
    std::vector<SwitchId> trail_;
    std::vector<std::uint64_t> met_in_;
    std::uint64_t search_ = 0;
};

// Not sorted yet. A tree's packets may come from any of its ports.
Dependencies multicast_waits(const Fabric& fabric, const MulticastTables& trees, const TurnLayers& layers);

// The waits of all host traffic on one side of a transition, not sorted yet.
struct WaitsOfTables {
    WaitsOfTables(const Transition& whole, const Tables& tables);
    WaitsOfTables(const WaitsOfTables&) = delete;
    WaitsOfTables& operator=(const WaitsOfTables&) = delete;

    // Sorts the waits, with those of the tables' multicast trees if they close no cycle. False on a cycle.
    bool sort_with_multicast();

    Transition alone;
    TurnLayers layers;
    MixedRoutes routes;
    Dependencies waits;
};

}  // namespace ibweave
