#pragma once

#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// One SL2VL table. The default sends every SL to VL0.
class Sl2VlMap {
public:
    Vl vl(Sl sl) const { return static_cast<Vl>(nibbles_ >> (4 * raw(sl)) & 15); }
    void set(Sl sl, Vl vl) {
        const unsigned shift = 4 * raw(sl);
        nibbles_ = (nibbles_ & ~(std::uint64_t{15} << shift)) | std::uint64_t{raw(vl)} << shift;
    }
    std::uint64_t packed() const { return nibbles_; }
    bool operator==(const Sl2VlMap&) const = default;

private:
    std::uint64_t nibbles_ = 0;
};

// SL2VL of every pair of switch ports, and of every adapter port. Empty stands for `qos FALSE`: all on VL0.
class Sl2VlTables {
public:
    Sl2VlTables() = default;
    explicit Sl2VlTables(const Fabric& fabric) : endpoint_maps_(fabric.endpoints().size()) {
        std::size_t total = 0;
        for (const Channel& channel : fabric.channels()) {
            first_map_.push_back(total);
            total += fabric.switches()[channel.from].port_count + 1;
        }
        turn_maps_.resize(total);
    }

    bool empty() const { return first_map_.empty(); }
    // For packets that enter a switch by port `in` and leave by `out`.
    Sl2VlMap turn(Port in, ChannelId out) const {
        return empty() ? Sl2VlMap{} : turn_maps_[first_map_[out] + raw(in)];
    }
    // For packets that an adapter port sends to its switch.
    Sl2VlMap injection(EndpointId from) const { return empty() ? Sl2VlMap{} : endpoint_maps_[from]; }

    void set_turn(Port in, ChannelId out, Sl2VlMap map) { turn_maps_[first_map_[out] + raw(in)] = map; }
    void set_injection(EndpointId from, Sl2VlMap map) { endpoint_maps_[from] = map; }
    bool operator==(const Sl2VlTables&) const = default;

private:
    std::vector<std::size_t> first_map_;
    std::vector<Sl2VlMap> turn_maps_;
    std::vector<Sl2VlMap> endpoint_maps_;
};

}  // namespace ibweave
