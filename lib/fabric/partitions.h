// The partitions that each port belongs to, and so who may talk to whom.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "fabric/fabric.h"

namespace ibweave {

// A P_Key without its membership bit.
enum class PKey : std::uint16_t {};
inline constexpr PKey kDefaultPKey{0x7FFF};

enum class Membership : std::uint8_t { Limited, Full };
using Memberships = std::map<PKey, Membership>;

// By port GUID, so that it holds for any fabric.
using PortPartitions = std::map<Guid, Memberships>;

// "0x0010"
std::string pkey_text(PKey key);
// Whether they share a partition in which one of them is a full member. A port of which nothing is known may.
bool may_talk(const Memberships& a, const Memberships& b);

struct Partitions {
    explicit Partitions(const Fabric& fabric) : of(fabric.endpoints().size()) {}

    // `key` is as in a P_Key table, where the top bit marks a full member. A port that has both kinds is
    // full.
    void add(EndpointId port, std::uint16_t key);
    bool may_talk(EndpointId a, EndpointId b) const { return ibweave::may_talk(of[a], of[b]); }
    // Any two of them.
    bool all_may_talk(const std::vector<EndpointId>& ports) const;

    // Empty if all are full members of the default partition, as they are without partitions.conf.
    PortPartitions by_port(const Fabric& fabric) const;

    ListBy<EndpointId, Memberships> of;  // empty for a switch, and for a port that no file lists
    std::map<PKey, std::string> names;   // untrusted
};

// What the subnet manager is told to set.
struct PartitionRules {
    std::string source;  // as messages name it
    Partitions partitions;
    Memberships of_manager{};  // besides, for the port that it runs on, which no capture tells
};

}  // namespace ibweave
