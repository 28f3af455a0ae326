// The traffic that is known to run. These are plain values: nothing here fails, and threads may share one
// that none changes.
#pragma once

#include <string>
#include <vector>

#include "ibweave/error.h"

namespace ibweave::v1 {

struct Job {
    std::string name;
    // In the order of its ring. A server is the first word of its adapters' descriptions.
    std::vector<std::string> servers;
};

struct Flow {
    std::string source;  // a host's name, GUID or LID
    std::string destination;
    double share = 1;  // of the source's line rate: above 0, and up to 1
};

// With neither, every host sends to every other alike.
struct Demand {
    std::vector<Job> jobs{};
    std::vector<Flow> flows{};
};

}  // namespace ibweave::v1
