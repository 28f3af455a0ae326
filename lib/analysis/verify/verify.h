// The check that every set of tables passes before it is installed. It shares no logic with the engines.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "analysis/verify/used_turns.h"
#include "fabric/tables.h"

namespace ibweave {

struct TrafficVerdict {
    // Pairs of source port and destination LID that cables join, but whose packets do not arrive.
    std::uint64_t lost_pairs = 0;
    std::uint64_t looping_pairs = 0;      // those of the lost pairs that circle for ever
    std::vector<std::string> problems{};  // the first few, each naming the switch, the port and the rule
    CreditLoop credit_loop{};             // when applications use any mix of SLs
    // SL2VL tables that send the traffic to a VL that the cable lacks, or drop SL 0 or a granted SL.
    std::uint64_t blocking_maps = 0;
    unsigned broken_groups = 0;  // multicast groups that are no tree over their members

    bool arrives() const { return lost_pairs == 0 && problems.empty(); }
    bool sound() const { return arrives() && credit_loop.empty(); }
};

struct Verdict {
    TrafficVerdict hosts;       // host to host, multicast included
    TrafficVerdict management;  // to or from a switch or service; its loop may use host traffic's turns too
    // By channel: ordered host pairs on each switch-to-switch channel. A pair is split evenly over the
    // destination's LIDs.
    std::vector<double> load;
    double peak_load = 0;
    unsigned vl_count = 0;            // VLs that host traffic can use between switches
    bool loop_needs_choices = false;  // the static ports alone give host traffic no credit loop

    // No fault of the tables: ports without a LID, and ordered pairs of hosts that no cables join.
    std::vector<EndpointId> unaddressed;
    std::uint64_t unjoined_host_pairs = 0;

    // For later questions: verify_on_sl, admit_multicast, diff_tables.
    std::shared_ptr<const analysis::UsedTurns> turns;

    // The promise: everything arrives, and host traffic cannot deadlock.
    bool safe() const { return hosts.sound() && management.arrives(); }
    bool strictly_safe() const { return hosts.sound() && management.sound(); }
};

// Ordered pairs of hosts with LIDs that no cables join.
std::uint64_t unjoined_host_pairs(const Fabric& fabric);

// The same result at any thread count. Loads and credit loops are those of the routes that arrive.
// Under adaptive routing, losses and credit loops are those of every port of a group, and loads are spread
// over them.
Verdict verify(const Fabric& fabric, const Tables& tables, unsigned threads = 0);

// What is left of a verdict's credit loops and blocking maps when traffic keeps to certain SLs.
// Lost pairs do not depend on the SL, and stay 0 here.
struct SlVerdict {
    TrafficVerdict hosts;
    TrafficVerdict management;
    unsigned sl_count = 0;  // that host traffic uses
    unsigned vl_count = 0;
};

// When every application uses this one SL, as UCX and NCCL do. Follows no route again.
SlVerdict verify_on_sl(const Fabric& fabric, const Verdict& verdict, Sl sl);

struct GrantedVerdict : SlVerdict {
    // Host LIDs whose traffic shares one VL of one switch-to-switch channel, over the channel VLs in use.
    unsigned most_destinations_per_vl = 0;
    double mean_destinations_per_vl = 0;
};

// When every pair uses the SL of Tables::path_sl, and multicast SL 0. Asks path_sl about each pair.
GrantedVerdict verify_granted(const Fabric& fabric, const Tables& tables, unsigned threads = 0);

}  // namespace ibweave
