// Switches and cables that misbehave on demand. They keep the indices of the whole fabric, whatever has
// failed.
#pragma once

#include <map>
#include <random>
#include <set>
#include <utility>

#include "manager/events.h"

namespace ibweave::fake {

enum class Ailment : std::uint8_t {
    None,
    Lossy,          // loses a share of the requests, and of the replies
    DeafToLfts,     // answers no LFT packet
    Deaf,           // answers no packet of any table
    RefusesWrites,  // answers each Set with an error
};

struct FakeSwitch {
    Guid guid{};
    bool is_powered = true;
    Ailment ailment = Ailment::None;
    double loss = 0;
    Lid top = kNoLid;
    std::vector<Port> lft{};
    std::map<Lid, std::set<Port>> mft{};
};

class FakeFabric {
public:
    // The LIDs are spread out, so that even a small fabric has several blocks.
    FakeFabric(FabricPlan plan, unsigned seed);

    const Fabric& whole() const { return whole_; }
    // The subnet manager runs on the first host.
    SwitchId home() const { return whole_.endpoints()[whole_.hosts().front()].at; }
    SwitchId find(Guid guid) const;
    const FakeSwitch& at(SwitchId id) const { return switches_[id]; }
    const Sl2VlTables& maps() const { return maps_; }
    Port entry(SwitchId id, Lid lid) const { return lid <= at(id).top ? at(id).lft[raw(lid)] : kNoPort; }

    bool is_up(CableId cable) const;
    bool is_active(CableId cable) const { return cable != kNone && is_active_[cable]; }
    // Counts each change of what is plugged in or powered.
    unsigned version() const { return version_; }

    // A cable stays out until it has been plugged in as often as it was pulled.
    void unplug(CableId cable);
    void plug(CableId cable);
    void power_off(SwitchId id);
    // With empty tables and, if it `is_replaced`, another GUID.
    void power_on(SwitchId id, bool is_replaced = false);
    void afflict(SwitchId id, Ailment ailment, double loss = 0);
    void set_vls(unsigned count) { vls_ = count; }
    // Behind the manager's back, as another master would.
    void install(const Tables& tables);

    // What a subnet manager finds. The directed routes of this discovery stay, whatever fails afterwards.
    Fabric discover();
    std::vector<CableId> cables_in_whole(const Fabric& found) const;
    void set_top(SwitchId id, Lid top) { switches_[id].top = can_be_reached(id) ? top : switches_[id].top; }
    void activate(CableId cable);

    // The switches at which a link has gone down or come up since the last call.
    std::vector<SwitchId> take_traps() { return std::exchange(traps_, {}); }

    Reply send(const Packet& packet);
    // All groups of one switch. False without an acknowledgement.
    bool send_multicast(Guid to, const std::optional<DirectedPath>& path,
                        std::map<Lid, std::set<Port>> groups);

private:
    bool can_be_reached(SwitchId id) const;
    SwitchId reached(Guid to, const std::optional<DirectedPath>& path) const;
    bool is_lost(SwitchId id);
    void send_traps(CableId cable);
    void deactivate(CableId cable);

    Fabric whole_;
    std::mt19937 random_;
    std::vector<FakeSwitch> switches_;
    Sl2VlTables maps_;
    std::vector<unsigned> pulls_;  // by cable
    std::vector<bool> is_active_;
    std::vector<ChannelId> way_home_;  // by switch
    std::vector<SwitchId> traps_;
    unsigned vls_ = 8;
    unsigned version_ = 0;
    std::uint64_t last_guid_ = 0x0002c90400000000;
};

}  // namespace ibweave::fake
