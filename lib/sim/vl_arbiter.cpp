#include "sim/vl_arbiter.h"

#include <algorithm>
#include <limits>

namespace ibweave::sim {
namespace {

constexpr unsigned kBytesPerWeight = 64;
constexpr unsigned kBytesPerHighLimit = 4096;
constexpr unsigned kNoHighLimit = 255;

// A limit of 0 still lets one packet through.
std::uint64_t high_limit_in_bytes(unsigned limit) {
    if (limit == kNoHighLimit) return std::numeric_limits<std::uint64_t>::max();
    return std::max(limit * kBytesPerHighLimit, 1U);
}

}  // namespace

VlArbiter::Table::Table(const std::vector<ArbitrationEntry>& all) {
    for (const ArbitrationEntry& entry : all) {
        if (entry.weight == 0 || raw(entry.vl) >= kMaxDataVls) continue;
        entries.push_back(entry);
        served |= vl_bit(raw(entry.vl));
    }
    if (!entries.empty()) weight_left = entries.front().weight;
}

// An entry sends while any of its weight is left, so a packet may overdraw it.
unsigned VlArbiter::Table::pick(VlSet ready, int packet_weight) {
    while (weight_left <= 0 || (ready & vl_bit(raw(entries[current].vl))) == 0) {
        if (++current == entries.size()) current = 0;
        weight_left = entries[current].weight;
    }
    weight_left -= packet_weight;
    return raw(entries[current].vl);
}

VlArbiter::VlArbiter(const PortArbitration& tables, unsigned packet_bytes)
    : high_(tables.high),
      low_(tables.low),
      packet_bytes_(packet_bytes),
      high_byte_limit_(high_limit_in_bytes(tables.high_limit)) {}

bool VlArbiter::takes_turns() const {
    if (high_.served != 0 && low_.served != 0) return false;
    int last = -1;
    for (const ArbitrationEntry& entry : (high_.served != 0 ? high_ : low_).entries) {
        if (raw(entry.vl) <= last || entry.weight * kBytesPerWeight > packet_bytes_) return false;
        last = raw(entry.vl);
    }
    return true;
}

unsigned VlArbiter::pick(VlSet ready) {
    const int packet_weight = (packet_bytes_ + kBytesPerWeight - 1) / kBytesPerWeight;
    const bool low_is_due = (ready & low_.served) != 0 && high_bytes_sent_ >= high_byte_limit_;
    if ((ready & high_.served) != 0 && !low_is_due) {
        high_bytes_sent_ += packet_bytes_;
        return high_.pick(ready, packet_weight);
    }
    high_bytes_sent_ = 0;
    return low_.pick(ready, packet_weight);
}

}  // namespace ibweave::sim
