// What the plugin tells the operator after each sweep.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "control/controller.h"
#include "formats/lists/part_list.h"
#include "pipeline/lost_parts.h"
#include "pipeline/routing_memory.h"

namespace ibweave {

// Times are seconds since 1970, or 0 for never. Names are printable ASCII.
struct Status {
    static constexpr unsigned kFormat = 1;
    // The plugin writes it at least this often, sweeps or not.
    static constexpr unsigned kRefreshSeconds = 60;

    struct Drained {
        std::string name;
        bool safe_to_pull = false;
        std::string reason;
    };
    struct Change {
        std::int64_t time = 0;
        double seconds = 0;
        std::uint64_t stages = 0;
        std::uint64_t entries = 0;
        double moved_share = 0;
        double dark_pairs = 0;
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

    std::string engine;
    std::string topology;
    std::string method;
    std::string fallback;  // why the routes are not those of the first engine listed
    std::uint64_t host_count = 0;
    std::uint64_t switch_count = 0;
    std::string headline;  // of the verdict on the tables
    bool safe = false;
    std::uint64_t unreachable_host_pairs = 0;
    double peak_load = 0;
    double load_bound = 0;

    std::vector<std::string> missing_switches;
    std::vector<std::string> missing;  // cables
    std::vector<std::string> slow;
    std::vector<std::string> held;
    std::vector<Drained> drained;

    bool in_force = false;  // the switches have acknowledged the tables
    Change last_change;
    Control control;
};

struct PartsOutOfUse {
    std::vector<CableId> held;
    std::vector<Part> drained;
};

// Fills in all that follows from the routing alone.
void describe_routing(const RoutedFabric& routed, Status& status);
// Fills in the missing, held and drained parts, given status.in_force.
void describe_parts(const RoutedFabric& routed, const PartsOutOfUse& unused, const LostParts& lost,
                    Status& status);
// Adds one poll.
void describe_control(const control::Observation& poll, const control::Outlook& outlook,
                      Status::Control& status);

std::string status_json(const Status& status);
// Prometheus's text format.
std::string status_metrics(const Status& status);
// Throws Error.
Status read_status(const std::filesystem::path& path);

}  // namespace ibweave
