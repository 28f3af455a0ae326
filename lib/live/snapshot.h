// Reads a running subnet through rdma-core. It sends only SubnGet, by directed routes, so it changes nothing
// and works however broken the forwarding tables are.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fabric/port_counters.h"
#include "fabric/tables.h"
#include "formats/text/warnings.h"
#include "live/management_keys.h"

namespace ibweave {

struct SnapshotOptions {
    std::string adapter{};  // empty: the first with an active port
    int port = 0;           // 0: its first active one
    unsigned timeout_ms = 1000;
    ManagementKeys keys{};
    bool with_vl_tables = true;  // SL2VL and VL arbitration, which take most of the queries
    std::function<void(std::size_t switches_done, std::size_t switches)> progress{};
};

struct Silence {
    // The port that refused or gave no answer; for a node that was never heard, the switch that it is cabled
    // to.
    EndpointId endpoint = kNone;
    std::string message;
};

struct Snapshot {
    Fabric fabric;  // with the subnet's LIDs, so a port may have none
    Tables tables;  // without SL2VL if no table fits its port, as with `qos FALSE`
    std::vector<Silence> silences;
    Warnings warnings;
};

// Throws Error when the local port cannot be used, or the subnet contradicts itself.
Snapshot take_snapshot(const SnapshotOptions& options);

// One discovery, after which the forwarding tables of single switches can be read again and again.
class LiveSubnet {
public:
    // The options must outlive it. Throws like take_snapshot().
    explicit LiveSubnet(const SnapshotOptions& options);
    ~LiveSubnet();

    const Fabric& fabric() const;
    // As last read; without entries for the other switches.
    const ForwardingTables& unicast() const;
    // Throws Error if the switch does not tell.
    void read_unicast(SwitchId at);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace ibweave
