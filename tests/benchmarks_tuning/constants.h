// Each constant, the values to try for it, and the scenarios that reach its code.
#pragma once

#include <variant>

#include "tests/benchmarks_tuning/scenarios.h"

namespace ibweave::ablation {

struct Constant {
    std::string name;
    std::variant<double*, float*, unsigned*, std::size_t*> field;
    std::vector<Group> groups;
    std::vector<double> off{};  // the values that switch its mechanism off, or lift the limit
    double origin = 0;          // the distance from this is what is halved and doubled

    double value() const;
    void set(double value) const;
    std::vector<double> variants() const;
};

// Their fields point into the arguments.
std::vector<Constant> constants_in(Tuning& tuning, Budget& budget);

}  // namespace ibweave::ablation
