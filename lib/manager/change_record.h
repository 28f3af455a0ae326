// One change of the tables in force, as the history keeps it.
#pragma once

#include <array>
#include <optional>

#include "pipeline/settle.h"

namespace ibweave {

enum class Mode : std::uint8_t {
    Routing,    // an engine of ours chooses the routes
    Keeping,    // it only repairs them
    Guarding,   // another engine chooses them, and we send them
    Observing,  // another engine chooses and sends them
};

inline constexpr std::array kModeNames{"routing", "keeping", "guarding", "observing"};

// Of tables that we send.
Mode mode_of(const RoutedFabric& routed);

// What an engine of ours would have done in place of another's change.
struct ChangeInstead {
    std::uint64_t stages = 0;
    std::uint64_t entries = 0;
    double moved_share = 0;
    double dark_pairs = 0;
    double peak_load = 0;
};

struct ChangeRecord {
    std::int64_t time = 0;
    std::string mode{};
    std::string engine{};
    std::string cause{};
    bool is_complete = true;
    double seconds = 0;
    std::uint64_t stages = 0;
    std::uint64_t entries = 0;
    double moved_share = 0;
    double repaired_pairs = 0;
    double dark_pairs = 0;
    bool had_loop = false;  // in some mix of old and new entries
    double peak_load = 0;
    std::optional<double> healing_seconds{};  // from the trap until those pairs had routes again
    std::optional<ChangeInstead> instead{};
};

// All but the time and the cause.
ChangeRecord record_of(Mode mode, const RoutedFabric& after, const PlanVerdict& figures, std::uint64_t stages,
                       double seconds);

// Of a change that OpenSM sends in its own order.
PlanVerdict unstaged_figures(const RoutedFabric& before, const RoutedFabric& after);

// "lost the cable from ...", or empty if the parts are the same.
std::string fabric_change_words(const Fabric& before, const Fabric& after);

}  // namespace ibweave
