// The check that every set of tables passes before it is installed. It shares no logic with the engines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fabric/tables.h"

namespace ibweave {

struct Lane {
    ChannelId channel = kNone;
    Vl vl{};
};

// Each lane waits for the next, and the last for the first. Empty when there is no loop.
using CreditLoop = std::vector<Lane>;

struct TrafficVerdict {
    // Pairs of source and destination LID that cables join, but whose packets do not arrive.
    std::uint64_t lost_pairs = 0;
    std::uint64_t looping_pairs = 0;    // those of the lost pairs that circle for ever
    std::vector<std::string> problems;  // the first few, each naming the switch, the port and the rule
    CreditLoop credit_loop;             // when applications use any mix of SLs

    bool sound() const { return lost_pairs == 0 && credit_loop.empty() && problems.empty(); }
};

struct Verdict {
    TrafficVerdict hosts;       // host to host, multicast included
    TrafficVerdict management;  // to or from a switch or service; its loop may use host traffic's turns too
    // By channel: ordered host pairs on each switch-to-switch channel. A pair is split evenly over the
    // destination's LIDs.
    std::vector<double> load;
    double peak_load = 0;
    unsigned vl_count = 0;  // VLs that host traffic can use between switches

    // The promise: everything arrives, and host traffic cannot deadlock.
    bool safe() const { return hosts.sound() && management.lost_pairs == 0; }
    bool strictly_safe() const { return hosts.sound() && management.sound(); }
};

Verdict verify(const Fabric& fabric, const Tables& tables, unsigned threads = 0);

}  // namespace ibweave
