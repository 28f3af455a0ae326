// A change of tables on a running fabric, as stages. Switches take the entries of one stage in any order.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "fabric/tables.h"

namespace ibweave {

// An entry whose write or read was never answered. The switch has the port in the tables, or `other`; if the
// entry is unread, any port.
struct Doubt {
    Lid lid = kNoLid;
    SwitchId at = kNone;
    Port other = kNoPort;
    bool is_unread = false;
    bool operator==(const Doubt&) const = default;
};

// What a change of tables must work round. All lists ascend.
struct Hindrances {
    std::vector<CableId> inactive{};  // they drop packets now, and may carry them at any moment
    std::vector<SwitchId> fixed{};    // they take no table, so their entries stay as they are
    std::vector<Doubt> doubts{};      // by LID, and only at fixed switches
    std::vector<SwitchId> stale{};    // they have not acknowledged their multicast tables, and may keep them

    bool is_fixed(SwitchId at) const { return std::ranges::binary_search(fixed, at); }
    std::span<const Doubt> doubts_of(Lid lid) const {
        return {std::ranges::lower_bound(doubts, lid, {}, &Doubt::lid),
                std::ranges::upper_bound(doubts, lid, {}, &Doubt::lid)};
    }
    // Once the subnet manager has made the cables Active that are to be used.
    Hindrances after_activation(const Fabric& fabric) const {
        Hindrances later = *this;
        std::erase_if(later.inactive, [&](CableId id) { return fabric.plan().cables[id].is_to_be_used(); });
        return later;
    }
    bool operator==(const Hindrances&) const = default;
};

// Both tables are in the fabric's indices. The multicast trees of `from` stay in force, unless the plan cuts
// them.
struct Transition {
    const Fabric& fabric;
    const Tables& from;
    const Tables& to;  // verified
    Hindrances hindrances{};
    // The multicast backbones of both sides, where they are known. They speed the search for waypoints.
    std::vector<ChannelId> from_tree{}, to_tree{};
};

struct EntryWrite {
    Lid lid = kNoLid;
    Port port = kNoPort;
    SwitchId at = kNone;
};

struct Stage {
    enum class Kind : std::uint8_t {
        Repair,  // entries whose route is broken
        Move,    // entries whose route works, onto another that does
        Blank,   // entries that are in the way drop their packets until a later stage
        Sl2Vl,   // all SL2VL tables, and no entry
        Await,   // nothing is sent: the stages after it need the inactive cables
    };

    Kind kind = Kind::Repair;
    std::vector<EntryWrite> writes{};  // by ascending LID

    void apply(ForwardingTables& tables) const {
        for (const EntryWrite& write : writes) tables.set(write.at, write.lid, write.port);
    }
};

// All entries in which the tables differ.
inline Stage stage_between(const ForwardingTables& from, const ForwardingTables& to,
                           Stage::Kind kind = Stage::Kind::Move) {
    Stage stage{kind};
    for (std::size_t number = 1; number < to.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        for (SwitchId at{0}; at < to.switch_count(); ++at) {
            if (from.port(at, lid) != to.port(at, lid)) stage.writes.push_back({lid, to.port(at, lid), at});
        }
    }
    return stage;
}

struct UpdatePlan {
    std::vector<Stage> stages;
    bool begins_with_loop = false;  // then the first stage ends it
    unsigned waypoints = 0;         // intermediate tables, where the direct way would drop packets
    // Multicast must leave the cables between switches before the first stage that adds a route.
    bool cuts_multicast = false;
};

}  // namespace ibweave
