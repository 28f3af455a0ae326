// A change of tables on a running fabric, as stages. Switches take the entries of one stage in any order.
#pragma once

#include <vector>

#include "fabric/tables.h"

namespace ibweave {

// Both tables are in the fabric's indices. The multicast trees of `from` stay in force throughout.
struct Transition {
    const Fabric& fabric;
    const Tables& from;
    const Tables& to;                 // verified
    std::vector<CableId> inactive{};  // ascending; they drop packets now, and may carry them at any moment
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
    };

    Kind kind = Kind::Repair;
    std::vector<EntryWrite> writes{};  // by ascending LID

    void apply(ForwardingTables& tables) const {
        for (const EntryWrite& write : writes) tables.set(write.at, write.lid, write.port);
    }
};

struct UpdatePlan {
    std::vector<Stage> stages;
    bool begins_with_loop = false;  // then the first stage ends it
    bool is_complete = true;        // if not, the rest must wait for inactive cables
};

}  // namespace ibweave
