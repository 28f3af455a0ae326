#include "fabric/partitions.h"

#include <fmt/format.h>

#include <algorithm>

namespace ibweave {

std::string pkey_text(PKey key) {
    return fmt::format("0x{:04x}", raw(key));
}

bool may_talk(const Memberships& a, const Memberships& b) {
    return a.empty() || b.empty() || std::ranges::any_of(a, [&](const auto& own) {
               const auto other = b.find(own.first);
               return other != b.end() && std::max(own.second, other->second) == Membership::Full;
           });
}

void Partitions::add(EndpointId port, std::uint16_t key) {
    const auto partition = static_cast<PKey>(key & raw(kDefaultPKey));
    if (partition == PKey{0}) return;
    Membership& held = of[port][partition];
    if (key > raw(kDefaultPKey)) held = Membership::Full;
}

bool Partitions::all_may_talk(const std::vector<EndpointId>& ports) const {
    std::map<Memberships, unsigned> kinds;
    for (const EndpointId port : ports) ++kinds[of[port]];
    for (const auto& [own, count] : kinds) {
        for (const auto& other : kinds) {
            if ((&own != &other.first || count > 1) && !ibweave::may_talk(own, other.first)) return false;
        }
    }
    return true;
}

PortPartitions Partitions::by_port(const Fabric& fabric) const {
    const auto reaches_all = [](const Memberships& own) {
        return own.empty() || (own.contains(kDefaultPKey) && own.at(kDefaultPKey) == Membership::Full);
    };
    PortPartitions ports;
    if (std::ranges::all_of(of, reaches_all)) return ports;
    for (const EndpointId host : fabric.hosts()) {
        if (!of[host].empty()) ports.emplace(fabric.endpoints()[host].guid, of[host]);
    }
    return ports;
}

}  // namespace ibweave
