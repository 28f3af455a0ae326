// LogGOPSim's schedules, in its text form GOAL.
#pragma once

#include <filesystem>

#include "sim/ranks/schedule.h"

namespace ibweave::sim {

inline constexpr std::size_t kMaxGoalSteps = 4'000'000;
inline constexpr std::size_t kMaxGoalDependencies = 16'000'000;
inline constexpr std::size_t kLongestGoalLabel = 255;
inline constexpr std::uint64_t kMaxGoalMessageBytes = std::uint64_t{1} << 40;
inline constexpr std::uint64_t kMaxGoalComputeNs = 100'000'000'000'000;  // of all ranks together

struct Goal {
    struct Operation {
        Step step;  // whose id is its index
        std::string label;
        unsigned line = 0;
    };
    struct Dependency {
        std::uint32_t first = 0;
        std::uint32_t then = 0;
        bool needs_only_start = false;
    };

    std::string source;  // as messages name it
    std::uint32_t rank_count = 0;
    std::vector<Operation> operations;
    std::vector<Dependency> dependencies;  // in order of `first`
};

// Throws Error with the file and the line.
Goal read_goal(const std::filesystem::path& path);

}  // namespace ibweave::sim
