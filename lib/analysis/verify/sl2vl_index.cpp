#include "analysis/verify/sl2vl_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace ibweave::analysis {

CableMap::CableMap(Sl2VlMap sl2vl, unsigned cable_vls) : map(sl2vl) {
    for (std::uint8_t sl = 0; sl < kSlCount; ++sl) {
        const Vl vl = map.vl(Sl{sl});
        if (raw(vl) >= cable_vls) passed &= ~only(Sl{sl});
        if (vl == kDropVl) dropped |= only(Sl{sl});
    }
}

VlSet CableMap::vls(SlSet sls) const {
    if (map == Sl2VlMap{}) return sls != 0;
    VlSet found = 0;
    for (unsigned left = sls & passed; left != 0; left &= left - 1) {
        found |= 1U << raw(map.vl(static_cast<Sl>(std::countr_zero(left))));
    }
    return found;
}

std::string blocked_text(const std::string& place, Sl2VlMap sl2vl, Sl sl, unsigned cable_vls) {
    const Vl vl = sl2vl.vl(sl);
    const std::string rule =
        vl == kDropVl ? "which drops it" : fmt::format("but the cable's data VLs end at VL{}", cable_vls - 1);
    return fmt::format("{} maps SL {} to VL{}, {}; correct the SL2VL table", place, raw(sl), raw(vl), rule);
}

Sl2VlIndex::Sl2VlIndex(const Fabric& fabric, const Sl2VlTables& sl2vl)
    : first_map_(fabric.channels().size()), maps_(1), injections_(fabric.endpoints().size()) {
    for (const Channel& channel : fabric.channels()) {
        first_turn_.push_back(first_turn_.back() + fabric.switches()[channel.from].port_count + 1);
    }
    if (sl2vl.empty()) return;
    map_numbers_.resize(turn_count());
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        if (fabric.channels()[out].cable != kNone) index_port(fabric, sl2vl, out);
    }
    const auto passes = [](const CableMap& map) { return map.passed == kEverySl; };
    passes_every_sl_ = std::all_of(maps_.begin(), maps_.end(), passes) &&
                       std::all_of(injections_.begin(), injections_.end(), passes);
}

void Sl2VlIndex::index_port(const Fabric& fabric, const Sl2VlTables& sl2vl, ChannelId out) {
    const Channel& channel = fabric.channels()[out];
    const unsigned vls = fabric.cable_of(out).vls;
    const std::size_t first = first_map_[out] = maps_.size();
    for (const Channel& in : fabric.ports(channel.from)) {
        // No packet that arrives comes from an empty port, or leaves by the port that it came in by.
        if ((in.cable == kNone && in.endpoint == kNone) || in.port == channel.port) continue;
        const Sl2VlMap map = sl2vl.turn(in.port, out);
        std::size_t found = first;
        while (found < maps_.size() && maps_[found].map != map) ++found;
        if (found == maps_.size()) maps_.emplace_back(map, vls);
        map_numbers_[turn(in.port, out)] = found - first;
    }
    depth_ = std::max<unsigned>(depth_, maps_.size() - first);
    if (channel.endpoint != kNone) injections_[channel.endpoint] = {sl2vl.injection(channel.endpoint), vls};
}

}  // namespace ibweave::analysis
