#include "routing/lanes/vl_plan.h"

#include <algorithm>
#include <bit>

namespace ibweave {
namespace {

template <class Id>
std::vector<Id> or_all(std::vector<Id> ids, unsigned count) {
    for (unsigned id = 0, none = ids.empty(); none && id < count; ++id) ids.push_back(static_cast<Id>(id));
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

std::size_t count_below(const std::vector<Vl>& vls, unsigned link_vls) {
    return std::lower_bound(vls.begin(), vls.end(), static_cast<Vl>(link_vls)) - vls.begin();
}

// On the way down to a switch with hosts, the flows of a channel mostly have one destination, so lanes would
// only split the buffer. So would more than four.
unsigned shift_by_port(const Fabric& fabric, Port in, const Channel& out) {
    constexpr unsigned kMostLanes = 4;
    const bool descends =
        fabric.switches()[out.from].host_count == 0 && fabric.switches()[out.to].host_count > 0;
    return descends ? 0 : raw(in) % kMostLanes;
}

}  // namespace

Sl2VlMap default_sl2vl_map() {
    Sl2VlMap map;
    for (unsigned sl = 0; sl < kSlCount; ++sl)
        map.set(static_cast<Sl>(sl), static_cast<Vl>(sl == 15 ? 7 : sl));
    return map;
}

Sl2VlMap masked(Sl2VlMap map, unsigned link_vls) {
    for (unsigned number = 0; number < kSlCount; ++number) {
        const auto sl = static_cast<Sl>(number);
        if (map.vl(sl) != kDropVl)
            map.set(sl, static_cast<Vl>(raw(map.vl(sl)) % std::bit_ceil(link_vls) % link_vls));
    }
    return map;
}

std::vector<ArbitrationEntry> shortened(std::vector<ArbitrationEntry> table, std::size_t room) {
    constexpr unsigned kMostWeight = 255;
    if (table.size() <= room) return table;
    std::vector<ArbitrationEntry> merged;
    for (const ArbitrationEntry& entry : table) {
        const auto first = std::ranges::find(merged, entry.vl, &ArbitrationEntry::vl);
        if (first == merged.end()) {
            merged.push_back(entry);
        } else {
            first->weight = std::min<unsigned>(kMostWeight, first->weight + entry.weight);
        }
    }
    return merged;
}

unsigned VlAllowance::layers(const Fabric& fabric) const {
    if (!qos || or_all(sls, kSlCount).size() < kSlCount) return 1;
    const SwitchGraph graph = SwitchGraph::usable(fabric);
    unsigned fewest = kMaxDataVls;
    for (const Link& link : graph.all_links()) {
        if (!fabric.switch_node(link.to).maps_sls) return 1;
        fewest = std::min<unsigned>(fewest, fabric.cable_of(link.channel).vls);
    }
    return std::max<std::size_t>(1, count_below(or_all(vls, kMaxDataVls), fewest));
}

std::vector<CableId> VlAllowance::narrow_cables(const Fabric& fabric) const {
    constexpr std::size_t kCablesForOneNarrow = 10;
    if (!qos || layers(fabric) > 1) return {};
    const SwitchGraph graph = SwitchGraph::usable(fabric);
    const std::vector<Vl> ours = or_all(vls, kMaxDataVls);
    std::vector<CableId> narrow;
    for (const Link& link : graph.all_links()) {
        if (link.channel < link.reverse && count_below(ours, fabric.cable_of(link.channel).vls) < 2)
            narrow.push_back(fabric.channels()[link.channel].cable);
    }
    const bool are_few = narrow.size() * kCablesForOneNarrow <= graph.link_count() / 2;
    return are_few && layers(with_unhealthy(fabric, narrow)) > 1 ? narrow : std::vector<CableId>{};
}

unsigned VlAllowance::layer_of(Sl2VlMap map, unsigned link_vls) const {
    const std::vector<Vl> ours = or_all(vls, kMaxDataVls);
    const auto is_on = [&](unsigned layer, unsigned of_layers) {
        for (unsigned sl = 0; sl < kSlCount; ++sl) {
            const Vl vl = map.vl(static_cast<Sl>(sl));
            if (vl != kDropVl && (raw(vl) >= link_vls || count_below(ours, raw(vl)) % of_layers != layer))
                return false;
        }
        return true;
    };
    if (is_on(1, 2) || is_on(1, 3)) return 1;
    return is_on(2, 3) ? 2 : 0;
}

VlPlan::VlPlan(const Fabric& fabric, const VlAllowance& allowance, unsigned rule_layers, Spread spread)
    : allowance_{allowance.qos, or_all(allowance.sls, kSlCount), or_all(allowance.vls, kMaxDataVls),
                 allowance.configured},
      rule_layers_(rule_layers),
      spread_(spread) {
    if (!allowance.qos || spread == Spread::None) return;
    unsigned most = 0;
    for (const Cable& cable : fabric.plan().cables) most = std::max<unsigned>(most, cable.vls);
    taken_sls_ = allowance_.sls;
    // An application may have picked any SL.
    if (spread == Spread::ByPath || vls_on(most) == 0)
        taken_sls_.resize(std::min(taken_sls_.size(), vls_on(most)));
}

std::size_t VlPlan::vls_on(unsigned link_vls) const {
    return count_below(allowance_.vls, link_vls);
}

Sl2VlMap VlPlan::map(Sl2VlMap configured, unsigned link_vls, unsigned layer, unsigned layers,
                     unsigned shift) const {
    const std::size_t bands = vls_on(link_vls) / layers;
    Sl2VlMap result = masked(configured, link_vls);
    for (unsigned number = 0; number < kSlCount; ++number) {
        const auto sl = static_cast<Sl>(number);
        const std::size_t index = std::find(taken_sls_.begin(), taken_sls_.end(), sl) - taken_sls_.begin();
        const bool is_granted = index < taken_sls_.size();
        const unsigned vl = raw(configured.vl(sl));
        if ((!is_granted || spread_ == Spread::ByPort) && configured.vl(sl) == kDropVl) continue;
        if (bands > 0 && (is_granted || layers > 1)) {
            // Taking the band from the configured VL keeps apart the SLs that the administrator keeps apart.
            result.set(sl, allowance_.vls[(is_granted ? index + shift : vl) % bands * layers + layer]);
        } else if (is_granted) {
            result.set(sl, Vl{0});
        }
    }
    return result;
}

Sl2VlMap VlPlan::switch_map(Sl2VlMap configured, unsigned link_vls, unsigned layer, unsigned shift) const {
    return map(configured, link_vls, layer, rule_layers_, shift);
}

Sl2VlMap VlPlan::edge_map(Sl2VlMap configured, unsigned link_vls) const {
    return map(configured, link_vls, 0, 1, 0);
}

PortArbitration VlPlan::arbitration(PortArbitration configured, unsigned link_vls) const {
    constexpr std::uint8_t kOnePacket = 64;  // 4 KiB
    const std::span<const Vl> ours(allowance_.vls.data(), vls_on(link_vls));
    const auto is_void = [&](const ArbitrationEntry& entry) {
        return entry.weight == 0 || raw(entry.vl) >= link_vls ||
               std::binary_search(ours.begin(), ours.end(), entry.vl);
    };
    std::erase_if(configured.high, is_void);
    std::erase_if(configured.low, is_void);
    for (auto vl = ours.rbegin(); vl != ours.rend(); ++vl)
        configured.low.insert(configured.low.begin(), {*vl, kOnePacket});
    return configured;
}

Sl2VlTables VlPlan::tables(const Fabric& fabric, const TurnRule& rule) const {
    if (!allowance_.qos) return {};
    Sl2VlTables tables(fabric);
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& out = fabric.channels()[id];
        if (out.cable == kNone) continue;
        const unsigned link_vls = fabric.cable_of(id).vls;
        std::array<Sl2VlMap, kMaxArrivalClasses> by_class;
        for (unsigned k = 0; k < rule.class_count(); ++k) {
            by_class[k] = out.joins_switches()
                              ? switch_map(allowance_.configured, link_vls, rule.layer(id, k))
                              : edge_map(allowance_.configured, link_vls);
        }
        for (const Channel& in : fabric.ports(out.from)) {
            const unsigned k = in.joins_switches() ? rule.arrival(in.reverse) : 0;
            tables.set_turn(in.port, id,
                            spread_ == Spread::ByPort && out.joins_switches()
                                ? switch_map(allowance_.configured, link_vls, rule.layer(id, k),
                                             shift_by_port(fabric, in.port, out))
                                : by_class[k]);
        }
        if (out.endpoint != kNone) tables.set_injection(out.endpoint, by_class[0]);
    }
    return tables;
}

ArbitrationTables VlPlan::arbitration_tables(const Fabric& fabric) const {
    if (!takes_vls()) return {};
    ArbitrationTables tables{std::vector<PortArbitration>(fabric.channels().size()),
                             std::vector<PortArbitration>(fabric.endpoints().size())};
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& out = fabric.channels()[id];
        if (out.cable == kNone) continue;
        tables.by_channel[id] = arbitration({}, fabric.cable_of(id).vls);
        if (out.endpoint != kNone) tables.by_endpoint[out.endpoint] = tables.by_channel[id];
    }
    return tables;
}

}  // namespace ibweave
