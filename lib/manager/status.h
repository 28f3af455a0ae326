// What the plugin tells the operator. It is derived from the manager's state, never kept beside it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "analysis/metrics/demand_figures.h"
#include "control/controller.h"
#include "manager/observer.h"

namespace ibweave {

// Times are seconds since 1970, or 0 for never. Names are printable ASCII.
struct Status {
    static constexpr unsigned kFormat = 1;
    // The plugin writes it at least this often, sweeps or not.
    static constexpr unsigned kRefreshSeconds = 60;

    struct Drained {
        std::string name;
        bool safe_to_pull = false;
        std::string reason;    // why it is not
        std::string source{};  // of kDrainSources
        std::string note{};    // why it was drained
        bool is_down = false;
    };
    // The subnet manager that has written the status.
    struct Writer {
        std::string port_guid;
        std::string host;
        std::int64_t pid = 0;
        std::string socket;  // empty if it has none
    };
    struct OtherManager {
        std::string port_guid;
        std::string name;
        std::string state;  // "master", "standby", and so on
        unsigned priority = 0;
        bool operator==(const OtherManager&) const = default;
    };
    struct Change {
        std::int64_t time = 0;
        double seconds = 0;
        std::uint64_t stages = 0;
        std::uint64_t entries = 0;
        double moved_share = 0;
        double dark_pairs = 0;
    };
    struct Healing {
        std::int64_t time = 0;
        double seconds = 0;
        std::uint64_t cables = 0;
        std::uint64_t blocks = 0;
        double pairs = 0;
    };
    struct Remedy {
        std::vector<std::string> in_force;
        std::vector<std::string> advice;
        std::map<std::string, std::uint64_t> actions;  // by step, since the start
    };
    struct Control {
        std::string mode = "off";
        std::int64_t last_poll = 0;
        std::uint64_t root_count = 0;
        std::vector<std::string> roots;  // the worst
        std::map<std::string, Remedy> remedies;
    };

    unsigned format = kFormat;
    std::int64_t written = 0;
    std::int64_t last_sweep = 0;
    bool master = false;
    Writer writer;
    std::vector<OtherManager> other_managers;
    std::string mode;   // of kModeNames; empty without tables
    std::string phase;  // of kPhaseNames; empty in the files of release 0.2.0
    std::int64_t phase_since = 0;
    std::string waiting_for;               // what kept the last sweep from settling
    std::int64_t sweep_overdue_since = 0;  // OpenSM was told to sweep, and has not begun

    std::string engine;
    std::string topology;
    std::string method;
    std::string fallback;       // why the routes are not those of the first engine listed
    bool is_unguarded = false;  // although --guard is given; `fallback` says why
    std::uint64_t host_count = 0;
    std::uint64_t switch_count = 0;
    std::string headline;  // of the verdict on the tables
    bool safe = false;
    bool is_unsafe = false;  // the tables are verified, and have a fault
    std::uint64_t unreachable_host_pairs = 0;
    double peak_load = 0;
    double load_bound = 0;
    DemandFigures demand;

    std::vector<std::string> missing_switches;
    std::vector<std::string> missing;  // cables
    std::vector<std::string> slow;
    std::vector<std::string> held;  // suppressed cables
    std::vector<Drained> drained;
    std::vector<std::string> unresponsive;  // switches that do not take their tables
    std::vector<std::string> file_faults;
    std::vector<std::string> ignored_lines;  // of the operator's files, since they name nothing
    std::vector<std::string> warnings;       // on the set-up
    std::string forgone;                     // better tables that only a loss of packets would reach

    bool in_force = false;  // the switches have acknowledged the tables
    Change last_change;
    Healing last_healing;
    AlternativeFigures alternative;
    Control control;
};

class StatusComposer {
public:
    // `epoch_seconds` is the same moment as `now`.
    Status compose(const Standing& standing, Time now, std::int64_t epoch_seconds,
                   const Alternative& alternative = {});

private:
    // The figures of a routing take long to find, so those of the last are kept.
    std::weak_ptr<const RoutedFabric> described_;
    Status figures_;
};

// Of each drained part: whether it is safe to pull.
std::vector<Status::Drained> describe_drains(const Standing& standing, const std::vector<Drain>& drains);

// Adds one poll.
void describe_control(const control::Observation& poll, const control::Outlook& outlook,
                      Status::Control& status);

}  // namespace ibweave
