// The two settings of congestion control that the controller changes. OpenSM sends them at the end of a
// sweep. Only for the sweeper's thread.
#pragma once

#include <string>

#include "plugin/opensm_api.h"

namespace ibweave {

// Why opensm.conf leaves no way to throttle; empty if it does.
std::string obstacle_to_throttling(const osm_subn_opt_t& options);

struct HardMarking {
    std::size_t switches = 0;
    std::size_t taken = 0;
};

// By the switches' last replies. OpenSM skips in silence those that refuse the class or time out. Takes its
// lock.
HardMarking count_hard_marking(osm_opensm_t& osm);

class Marking {
public:
    // After OpenSM has read its file again. Without `is_hard`, the values are those that the file has now.
    void set(osm_subn_opt_t& options, bool is_hard);

private:
    bool is_hard_ = false;
};

}  // namespace ibweave
