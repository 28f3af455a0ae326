// Collective operations as NCCL runs them, counted as nccl-tests counts them. A new one is a class and a line
// in collectives.cpp.
#pragma once

#include <memory>
#include <string_view>

#include "sim/ranks/schedule.h"

namespace ibweave::sim {

struct Collective {
    std::string_view name;
    // Among two ranks or more, of which each has that many bytes once the data is whole.
    std::unique_ptr<Schedule> (*make)(std::uint32_t ranks, std::uint64_t bytes);
    // Bus bandwidth over the algorithm's, among that many ranks.
    double (*bus_factor)(double ranks);
};

std::vector<std::string> collective_names();
const Collective& collective_named(std::string_view name);

}  // namespace ibweave::sim
