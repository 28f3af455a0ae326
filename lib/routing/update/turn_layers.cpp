#include "routing/update/turn_layers.h"

#include <algorithm>
#include <bit>

namespace ibweave {
namespace {

using VlBits = std::uint16_t;
constexpr unsigned kMostLayers = 4;

VlBits vls_of(Sl2VlMap map) {
    VlBits vls = 0;
    for (unsigned sl = 0; sl < kSlCount; ++sl) vls |= 1U << raw(map.vl(static_cast<Sl>(sl)));
    return vls & ~(1U << raw(kDropVl));
}

// The VLs of those maps of the channel that share none. Maps that `other` lacks go first: a turn from a new
// cable has the new map on both sides, and says nothing of the old layers.
std::vector<VlBits> separate_vls(const Fabric& fabric, const Sl2VlTables& tables, const Sl2VlTables& other,
                                 ChannelId out) {
    std::vector<VlBits> sets;
    VlBits taken = 0;
    for (const bool is_shared : {false, true}) {
        for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
            const Sl2VlMap map = tables.turn(in.port, out);
            if (in.cable == kNone || (map == other.turn(in.port, out)) != is_shared) continue;
            const VlBits used = vls_of(map);
            if (used == 0 || (used & taken) != 0) continue;
            sets.push_back(used);
            taken |= used;
        }
    }
    return sets;
}

// VLs outside the first sets all fall into one last layer.
LayerSet layers_of(const std::vector<VlBits>& sets, Sl2VlMap map) {
    VlBits left = vls_of(map);
    LayerSet layers = 0;
    unsigned layer = 0;
    for (; layer + 1 < std::min<std::size_t>(sets.size(), kMostLayers); left &= ~sets[layer++])
        layers |= ((left & sets[layer]) != 0) << layer;
    return layers | (left != 0) << layer;
}

}  // namespace

TurnLayers::TurnLayers(const Transition& transition) {
    if (transition.from.sl2vl.empty() && transition.to.sl2vl.empty()) return;
    for (ChannelId out{0}; out < transition.fabric.channels().size(); ++out) add_channel(transition, out);
}

void TurnLayers::add_channel(const Transition& transition, ChannelId out) {
    const Fabric& fabric = transition.fabric;
    const Sl2VlTables &before = transition.from.sl2vl, &after = transition.to.sl2vl;
    first_turn_.push_back(turns_.size());
    Sides& from_hosts = from_hosts_.emplace_back();
    if (!fabric.channels()[out].joins_switches()) return;

    const std::vector<VlBits> old_sets = separate_vls(fabric, before, after, out),
                              new_sets = separate_vls(fabric, after, before, out);
    const std::vector<VlBits>& finer = old_sets.size() > new_sets.size() ? old_sets : new_sets;
    for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
        Sides& sides = turns_.emplace_back();
        if (in.cable == kNone) continue;
        const Sl2VlMap was = before.turn(in.port, out), is = after.turn(in.port, out);
        maps_differ_ |= was != is;
        sides = {layers_of(old_sets, was), layers_of(new_sets, is),
                 static_cast<LayerSet>(layers_of(finer, was) | layers_of(finer, is))};
        count_ =
            std::max<unsigned>(count_, std::bit_width<unsigned>(sides.before | sides.after | sides.both));
        if (in.endpoint == kNone || !fabric.endpoints()[in.endpoint].is_host()) continue;
        from_hosts.before |= sides.before;
        from_hosts.after |= sides.after;
        from_hosts.both |= sides.both;
    }
}

}  // namespace ibweave
