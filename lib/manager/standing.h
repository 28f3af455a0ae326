// All of a manager's state that bears on its status. It is cheap to copy, so that another thread can describe
// it.
#pragma once

#include <array>
#include <memory>

#include "manager/change_record.h"
#include "manager/lost_parts.h"
#include "manager/manager_options.h"
#include "manager/order.h"
#include "pipeline/settle.h"

namespace ibweave {

enum class Phase : std::uint8_t {
    Standby,      // another subnet manager is the master, or none is yet
    Probing,      // after a trap, a few ports are asked which cables have gone
    Healing,      // the entries that those have broken are replaced
    Discovering,  // OpenSM explores the fabric
    Reading,      // the tables that are not known are read, and suspect switches are tested
    Routing,      // tables are chosen, and OpenSM sends those that the change starts from
    Sending,      // stage by stage
    Multicast,    // the trees grow again
    Waiting,      // something is in the way, and a later sweep tries again
    Settled,      // the switches have acknowledged everything
    Observing,    // another engine routes
};

inline constexpr std::array kPhaseNames{"standby", "probing", "healing",  "discovering",
                                        "reading", "routing", "sending",  "multicast",
                                        "waiting", "settled", "observing"};

struct PartsOutOfUse {
    std::vector<CableId> suppressed{};
    std::vector<Drain> drained{};
    std::vector<ListedParts> unknown_drained{};  // lines of the drain file
};

struct LastChange {
    std::optional<Time> time{};
    double seconds = 0;
    std::uint64_t stages = 0;
    PlanVerdict figures{};
};

struct LastHealing {
    std::optional<Time> time{};
    double seconds = 0;  // from the trap to the last acknowledgement for host traffic
    std::uint64_t cables = 0;
    std::uint64_t blocks = 0;
    double pairs = 0;
};

struct Standing {
    Phase phase = Phase::Standby;
    Time since{};
    std::optional<Time> last_routed{};
    std::string waiting_for{};  // what kept the last sweep from settling
    std::string refusals{};
    std::string other_engine{};
    std::vector<std::string> file_faults{};
    std::vector<std::string> ignored_lines{};  // of the operator's files
    OrderOutcome last_order{};

    // The rest is in the indices of the target's fabric.
    std::shared_ptr<const RoutedFabric> target{};
    bool has_reached_target = false;
    bool has_unknown_entries = false;
    bool has_lost_cables = false;  // that the target's routes still take
    std::vector<SwitchId> unresponsive{};
    std::vector<CableId> inactive{};
    PartsOutOfUse unused{};
    std::vector<std::string> lost_switches{};
    std::vector<LostParts::Cable> lost_cables{};
    LastChange last_change{};
    LastHealing last_healing{};
};

}  // namespace ibweave
