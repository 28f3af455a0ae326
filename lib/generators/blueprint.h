// A topology before it has GUIDs and port numbers.
#pragma once

#include <string>
#include <vector>

#include "fabric/ids.h"

namespace ibweave::generators {

// Each method throws Error as soon as a limit is passed, so no size takes long to refuse.
class Blueprint {
public:
    struct Box {
        std::string name;
        unsigned hosts = 0;
        unsigned used_ports = 0;
        unsigned rail = 0;  // above 0, its hosts are further adapters of the servers on the switch before it
    };
    struct Link {
        unsigned a = 0;
        unsigned b = 0;
        bool is_fast = false;  // at twice the usual rate
    };

    explicit Blueprint(unsigned parallel) : parallel_(parallel) {}

    // Returns the switch's index: they count from 0.
    unsigned add_switch(std::string name, unsigned hosts = 0, unsigned rail = 0);
    void join(unsigned a, unsigned b, unsigned cables = 1, bool is_fast = false);

    // From now on, that many times the cables.
    void widen(unsigned factor) { parallel_ *= factor; }

    const std::vector<Box>& switches() const { return switches_; }
    const std::vector<Link>& links() const { return links_; }

private:
    void take_ports(unsigned at, unsigned count);

    unsigned parallel_;
    unsigned lids_ = 0;
    std::vector<Box> switches_;
    std::vector<Link> links_;
};

}  // namespace ibweave::generators
