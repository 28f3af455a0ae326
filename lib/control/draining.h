// Drains cables whose own errors keep rising, and lets them back after a quiet spell.
#pragma once

#include "control/poll.h"

namespace ibweave::control {

class Draining {
public:
    void review(const Poll& poll);
    // The operator has put it back to use.
    void let_back(const PortKey& key) { drains_.erase(key); }
    void describe(Measures& measures, Standing& standing) const;

private:
    struct Drain {
        std::string deed;
        std::uint64_t quiet_spell;
        std::uint64_t quiet_polls = 0;
    };

    void let_back_the_quiet(const Poll& poll);
    void consider(const Poll& poll, const PortKey& key, double errors);
    // Empty if nothing does.
    std::string what_forbids(const Poll& poll, SideId side) const;

    Patience patience_;
    std::map<PortKey, double> errors_;  // by the cable's lower end, since they began to rise in every poll
    std::map<PortKey, Drain> drains_;
};

}  // namespace ibweave::control
