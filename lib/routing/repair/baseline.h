// What a full routing achieved. Repaired routes are compared with it, and while they are close to it no new
// one is needed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/balance/strategy.h"

namespace ibweave {

struct Baseline {
    static Baseline of(const Solution& fresh);

    // For a fabric that has changed a little; nothing where a full routing might now do better than this.
    std::optional<Baseline> carried_to(const Problem& problem) const;

    std::string method;
    Paths paths = Paths::Minimal;
    bool has_formula = false;
    std::vector<double> peaks{};  // of scaled load, by class of hosts
    // The fabric's size then.
    std::size_t hosts = 0;
    double gbps = 0;
    std::vector<ClassResult> served{};  // by class of the demand
};

}  // namespace ibweave
