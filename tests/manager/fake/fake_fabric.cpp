#include "tests/manager/fake/fake_fabric.h"

#include <algorithm>
#include <cmath>

namespace ibweave::fake {
namespace {

FabricPlan with_spread_lids(FabricPlan plan) {
    constexpr unsigned kSpread = 3;
    for (Node& node : plan.nodes) {
        for (Address& address : node.addresses) address.lid = static_cast<Lid>(kSpread * raw(address.lid));
    }
    return plan;
}

}  // namespace

FakeFabric::FakeFabric(FabricPlan plan, unsigned seed)
    : whole_(with_spread_lids(std::move(plan))),
      random_(seed),
      maps_(whole_),
      pulls_(whole_.plan().cables.size()),
      is_active_(pulls_.size()) {
    for (const Switch& each : whole_.switches()) switches_.push_back({each.guid});
    for (SwitchId id{0}; id < switches_.size(); ++id) power_on(id);
}

SwitchId FakeFabric::find(Guid guid) const {
    const auto found = std::ranges::find(switches_, guid, &FakeSwitch::guid);
    return found != switches_.end() ? SwitchId(found - switches_.begin()) : kNone;
}

bool FakeFabric::is_up(CableId cable) const {
    const auto has_power = [&](CableEnd end) {
        const SwitchId id = whole_.find_switch(whole_.plan().nodes[end.node].guid);
        return id == kNone || switches_[id].is_powered;
    };
    return cable != kNone && pulls_[cable] == 0 && has_power(whole_.plan().cables[cable].a) &&
           has_power(whole_.plan().cables[cable].b);
}

void FakeFabric::send_traps(CableId cable) {
    for (const Channel& port : whole_.channels()) {
        if (cable != kNone && port.cable == cable && switches_[port.from].is_powered)
            traps_.push_back(port.from);
    }
}

void FakeFabric::deactivate(CableId cable) {
    if (is_active(cable)) send_traps(cable);
    if (cable != kNone) is_active_[cable] = false;
    ++version_;
}

void FakeFabric::unplug(CableId cable) {
    ++pulls_[cable];
    deactivate(cable);
}

void FakeFabric::plug(CableId cable) {
    --pulls_[cable];
    send_traps(cable);
    ++version_;
}

void FakeFabric::power_off(SwitchId id) {
    switches_[id].is_powered = false;
    for (const Channel& port : whole_.ports(id)) deactivate(port.cable);
}

void FakeFabric::power_on(SwitchId id, bool is_replaced) {
    power_off(id);
    FakeSwitch& own = switches_[id];
    own = {is_replaced ? Guid{++last_guid_} : own.guid, true, own.ailment, own.loss};
    own.lft.assign((raw(whole_.top_lid()) / kLidsPerBlock + 2) * kLidsPerBlock, kNoPort);
    for (const Channel& out : whole_.ports(id)) {
        for (const Channel& in : whole_.ports(id))
            maps_.set_turn(in.port, whole_.channel_id(id, out.port), {});
    }
}

void FakeFabric::afflict(SwitchId id, Ailment ailment, double loss) {
    switches_[id].ailment = ailment;
    switches_[id].loss = loss;
}

void FakeFabric::install(const Tables& tables) {
    for (SwitchId id{0}; id < switches_.size(); ++id) {
        switches_[id].top = whole_.top_lid();
        for (unsigned lid = 1; lid <= raw(whole_.top_lid()); ++lid)
            switches_[id].lft[lid] = tables.unicast.port(id, static_cast<Lid>(lid));
        switches_[id].mft.clear();
    }
    for (const auto& [group, ports] : tables.multicast) {
        for (const ChannelId port : ports)
            switches_[whole_.channels()[port].from].mft[group].insert(whole_.channels()[port].port);
    }
    if (!tables.sl2vl.empty()) maps_ = tables.sl2vl;
    for (CableId cable{0}; cable < is_active_.size(); ++cable) is_active_[cable] = is_up(cable);
    ++version_;
}

Fabric FakeFabric::discover() {
    way_home_.assign(switches_.size(), kNone);
    std::vector<SwitchId> found{home()};
    for (std::size_t i = 0; i < found.size(); ++i) {
        for (const Channel& port : whole_.ports(found[i])) {
            if (!port.joins_switches() || !is_up(port.cable) || port.to == home() ||
                way_home_[port.to] != kNone)
                continue;
            way_home_[port.to] = port.reverse;
            found.push_back(port.to);
        }
    }
    FabricPlan plan = whole_.plan();
    std::vector<NodeId> unseen;
    for (SwitchId id{0}; id < switches_.size(); ++id) {
        Node& node = plan.nodes[whole_.switches()[id].node];
        node.guid = node.addresses.front().guid = switches_[id].guid;
        if (id != home() && way_home_[id] == kNone) unseen.push_back(whole_.switches()[id].node);
    }
    std::vector<CableId> down;
    for (CableId cable{0}; cable < plan.cables.size(); ++cable) {
        plan.cables[cable].vls = vls_;
        if (!is_up(cable)) down.push_back(cable);
    }
    return Fabric(without(plan, unseen, down));
}

std::vector<CableId> FakeFabric::cables_in_whole(const Fabric& found) const {
    std::vector<CableId> cables(found.plan().cables.size(), kNone);
    for (const Channel& port : found.channels()) {
        const SwitchId id = port.cable != kNone ? find(found.switches()[port.from].guid) : kNone;
        if (id != kNone) cables[port.cable] = whole_.channel(id, port.port).cable;
    }
    return cables;
}

bool FakeFabric::can_be_reached(SwitchId id) const {
    for (; id != kNone && id != home(); id = whole_.channels()[way_home_[id]].to) {
        if (way_home_[id] == kNone || !is_up(whole_.channels()[way_home_[id]].cable)) return false;
    }
    return id != kNone;
}

// kNone if the packet is lost on its way.
SwitchId FakeFabric::reached(Guid to, const std::optional<DirectedPath>& path) const {
    if (!path) return can_be_reached(find(to)) ? find(to) : kNone;
    SwitchId id = home();
    for (const Port port : *path) {
        if (!is_up(whole_.channel(id, port).cable)) return kNone;
        id = whole_.channel(id, port).to;
    }
    return id;
}

void FakeFabric::activate(CableId cable) {
    is_active_[cable] = is_up(cable);
}

bool FakeFabric::is_lost(SwitchId id) {
    // Half the loss falls on each direction.
    return switches_[id].ailment == Ailment::Lossy &&
           std::bernoulli_distribution(1 - std::sqrt(1 - switches_[id].loss))(random_);
}

Reply FakeFabric::send(const Packet& packet) {
    const SwitchId id = reached(packet.to, packet.path);
    if (id == kNone) return {};
    FakeSwitch& own = switches_[id];
    const bool is_lft = packet.what == Attribute::Lft, is_table = packet.what != Attribute::PortState;
    if ((own.ailment == Ailment::Deaf && is_table) || (own.ailment == Ailment::DeafToLfts && is_lft) ||
        is_lost(id))
        return {};
    if (own.ailment == Ailment::RefusesWrites && packet.set) return {Reply::Kind::Refused};
    Bytes held{};
    if (!is_table) {
        held[0] = is_active(whole_.channel(id, static_cast<Port>(packet.modifier)).cable);
    } else if (is_lft) {
        for (std::size_t i = 0, lid = std::size_t{packet.modifier} * kLidsPerBlock; i < kLidsPerBlock;
             ++i, ++lid) {
            if (packet.set) own.lft.at(lid) = static_cast<Port>((*packet.set)[i]);
            // Nothing says what a switch reads back for LID 0, or for the rest of its top's block.
            const bool is_stored = lid <= raw(own.top) || packet.modifier > raw(own.top) / kLidsPerBlock;
            held[i] = lid > 0 && is_stored ? raw(own.lft[lid]) : 1;
        }
    } else {
        const ChannelId out = whole_.channel_id(id, output_of(packet.modifier));
        if (packet.set) maps_.set_turn(input_of(packet.modifier), out, map_of(*packet.set));
        held = bytes_of(maps_.turn(input_of(packet.modifier), out));
    }
    // A reply that comes too late is as good as lost.
    return is_lost(id) ? Reply{} : Reply::with(held);
}

bool FakeFabric::send_multicast(Guid to, const std::optional<DirectedPath>& path,
                                std::map<Lid, std::set<Port>> groups) {
    const SwitchId id = reached(to, path);
    if (id == kNone || switches_[id].ailment == Ailment::Deaf || is_lost(id)) return false;
    switches_[id].mft = std::move(groups);
    return !is_lost(id);
}

}  // namespace ibweave::fake
