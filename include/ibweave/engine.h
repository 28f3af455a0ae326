// An engine of your own. It says which turns are legal. The library does the rest: routes, balance,
// multicast, rerouting after faults, verification and staged updates. See docs/tasks/write-an-engine.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "ibweave/error.h"

namespace ibweave::v1 {

// The switches, and the cables between them. It may be in several parts.
struct SwitchGraph {
    struct Switch {
        std::uint64_t guid = 0;
        unsigned hosts = 0;
        std::string name;  // any bytes, and not to be trusted
    };
    // One direction of a cable.
    struct Link {
        std::size_t from = 0;  // in `switches`
        std::size_t to = 0;
        unsigned port = 0;  // of `from`
    };

    std::vector<Switch> switches;
    std::vector<Link> links;  // in order of `from`
};

// A route may go on from one link to another only if that has a higher rank. No cycle can climb all the way
// round, so no ranks can deadlock. If they allow no tree over all switches, which multicast needs, the
// library moves a few links in the order, and the method's name ends in ", completed".
struct TurnRule {
    std::string name;                 // for the log
    std::vector<std::int64_t> ranks;  // one for each of SwitchGraph::links
};

struct Engine {
    // For `routing_engine` and `-e`: up to 32 lower-case letters, digits, _ and -. It must outlive every use.
    const char* name;
    // Each rule is tried with shortest routes and with detours, and the best balanced wins. To refuse a
    // fabric, throw a std::exception that gives the reason. It may be called several times for one routing,
    // also for a part of the fabric, and from several threads at once. The same graph must give the same
    // rules.
    std::vector<TurnRule> (*propose)(const SwitchGraph& graph);
};

}  // namespace ibweave::v1

// A shared object that defines this can be given to --engine-file, of the tool or of the plugin.
extern "C" [[gnu::visibility("default")]] const ibweave::v1::Engine ibweave_engine_v1;
