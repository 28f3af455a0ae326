// What a message costs its hosts, as LogGOPSim counts it (Hoefler et al. 2010). Times are in nanoseconds.
#pragma once

#include <string_view>

namespace ibweave::sim {

struct LogGp {
    double latency = 0;            // L: the least, however quick the fabric is
    double overhead = 0;           // o: of the CPU, at each end
    double gap = 0;                // g: between two messages of one NIC
    double gap_per_byte = 0;       // G
    double overhead_per_byte = 0;  // O
    double eager_bytes = 65535;    // S: a larger send ends only when it is matched

    // From "L=2500,o=1500". Throws Error.
    LogGp with(std::string_view changes) const;
};

inline constexpr LogGp kLogGopSimDefaults{2500, 1500, 1000, 6};
// Ours: the order of an RDMA adapter's overheads. The fabric alone sets latency and bandwidth.
inline constexpr LogGp kRdmaHosts{.overhead = 500, .gap = 10};

}  // namespace ibweave::sim
