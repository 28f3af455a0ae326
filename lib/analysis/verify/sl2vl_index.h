// The SL2VL tables, with each output port's distinct maps numbered.
//
// The VL that a packet holds on a cable depends on the port by which it entered the switch before. A port
// has few distinct maps, often one, so the number of the map is all that need be carried to the next switch.
#pragma once

#include <string>
#include <vector>

#include "fabric/sl2vl_tables.h"

namespace ibweave::analysis {

using SlSet = std::uint16_t;
using VlSet = std::uint16_t;

inline constexpr SlSet kEverySl = 0xFFFF;
inline SlSet only(Sl sl) {
    return 1U << (raw(sl) % kSlCount);
}

// A Sl2VlMap on the cable that it serves.
struct CableMap {
    CableMap() = default;
    CableMap(Sl2VlMap sl2vl, unsigned cable_vls);

    // The VLs that these SLs travel on.
    VlSet vls(SlSet sls) const;

    Sl2VlMap map;
    SlSet passed = kEverySl;
    SlSet dropped = 0;  // mapped to VL15. The rest are mapped to a VL that the cable lacks
};

// Why the map at `place` does not pass that SL.
std::string blocked_text(const std::string& place, Sl2VlMap sl2vl, Sl sl, unsigned cable_vls);

class Sl2VlIndex {
public:
    Sl2VlIndex(const Fabric& fabric, const Sl2VlTables& sl2vl);

    // The most distinct maps that any port has.
    unsigned depth() const { return depth_; }
    bool passes_every_sl() const { return passes_every_sl_; }

    std::size_t turn_count() const { return first_turn_.back(); }
    std::size_t turn(Port in, ChannelId out) const { return first_turn_[out] + raw(in); }
    unsigned map_number(std::size_t turn) const { return map_numbers_.empty() ? 0 : map_numbers_[turn]; }
    const CableMap& map(ChannelId out, unsigned number) const { return maps_[first_map_[out] + number]; }
    const CableMap& turn_map(Port in, ChannelId out) const { return map(out, map_number(turn(in, out))); }
    const CableMap& injection(EndpointId from) const { return injections_[from]; }

private:
    void index_port(const Fabric& fabric, const Sl2VlTables& sl2vl, ChannelId out);

    std::vector<std::uint32_t> first_turn_{0}, first_map_;
    std::vector<std::uint8_t> map_numbers_;
    std::vector<CableMap> maps_, injections_;
    unsigned depth_ = 1;
    bool passes_every_sl_ = true;
};

}  // namespace ibweave::analysis
