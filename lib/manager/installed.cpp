#include "manager/installed.h"

#include <algorithm>

#include "manager/drain_mark.h"

namespace ibweave {
namespace {

// Routing stores tables LID by LID, and a switch has its own in one piece. Tiles keep both in the cache.
template <class Visit>
void for_each_tile(std::size_t switches, std::size_t lids, const Visit& visit) {
    constexpr std::size_t kTile = 64;
    for (std::size_t first_switch = 0; first_switch < switches; first_switch += kTile) {
        for (std::size_t first_lid = 0; first_lid < lids; first_lid += kTile) {
            for (std::size_t at = first_switch; at < std::min(switches, first_switch + kTile); ++at)
                visit(SwitchId(at), first_lid, std::min(lids, first_lid + kTile));
        }
    }
}

Bytes block_of(const ForwardingTables& tables, SwitchId at, std::size_t number) {
    Bytes bytes;
    for (std::size_t i = 0; i < kLidsPerBlock; ++i)
        bytes[i] = raw(tables.port(at, static_cast<Lid>(number * kLidsPerBlock + i)));
    return bytes;
}

}  // namespace

// Above its old top a switch may hold anything that has not been blanked.
void Installed::Table::set_top(Lid new_top) {
    const std::size_t count = raw(new_top) / kLidsPerBlock + 1, last = raw(top) / kLidsPerBlock;
    const bool uncovers = new_top > std::max(top, blank_until);
    if (uncovers && raw(top) % kLidsPerBlock + 1 < kLidsPerBlock && last < blocks.size()) {
        if (blocks[last] == Knowledge::Acknowledged) last_known = top;
        blocks[last] = Knowledge::Unread;
    }
    if (new_top < top) blank_until = kNoLid;
    if (count != blocks.size()) marked.clear();
    top = new_top;
    blocks.resize(count, uncovers || blocks.empty() ? Knowledge::Unread : Knowledge::Acknowledged);
    ports.resize(count * kLidsPerBlock, kNoPort);
    std::fill(ports.begin() + raw(top) + 1, ports.end(), kNoPort);
}

Bytes Installed::Table::block(std::size_t number) const {
    Bytes bytes;
    for (std::size_t i = 0; i < kLidsPerBlock; ++i) bytes[i] = raw(ports[number * kLidsPerBlock + i]);
    return bytes;
}

std::vector<Guid> Installed::discover(const std::vector<SeenSwitch>& switches) {
    std::map<Guid, Table> before = std::exchange(tables_, {});
    const auto is_running = [](const SeenSwitch& seen) { return !seen.active_ports.empty(); };
    // A switch that was only cut off keeps its multicast entries, and a first sweep overwrites none.
    const bool takes_over = before.empty() && std::ranges::any_of(switches, is_running);
    std::vector<Guid> strangers;
    for (const SeenSwitch& seen : switches) {
        Table& table = tables_[seen.guid];
        const auto known = before.find(seen.guid);
        const bool is_kept = known != before.end() && !seen.active_ports.empty() &&
                             known->second.seen.port_count == seen.port_count;
        if (is_kept) table = std::move(known->second);
        table.seen = seen;
        table.set_top(seen.top);
        // No manager has set a top since the switch was reset.
        if (seen.top == kNoLid) table.blank_until = static_cast<Lid>(kMaxUnicastLid);
        if (!is_kept && (takes_over || is_running(seen))) strangers.push_back(seen.guid);
    }
    return strangers;
}

std::vector<Packet> Installed::Table::reads() const {
    std::vector<Packet> gets;
    if (seen.active_ports.empty()) return gets;
    for (std::uint32_t number = 0; number < blocks.size(); ++number) {
        if (blocks[number] != Knowledge::Acknowledged) gets.push_back({seen.guid, Attribute::Lft, number});
    }
    const auto read_unless_known = [&](Port in, Port out) {
        const std::uint32_t modifier = turn_modifier(in, out);
        if (turns.empty() || turns[turn(modifier)] != Knowledge::Acknowledged)
            gets.push_back({seen.guid, Attribute::Sl2Vl, modifier});
    };
    for (const Port out : seen.mapped_ports) {
        read_unless_known(Port{0}, out);
        for (const Port in : seen.active_ports) read_unless_known(in, out);
    }
    return gets;
}

std::vector<Packet> Installed::reads() const {
    std::vector<Packet> gets;
    for (const auto& [guid, table] : tables_) {
        std::ranges::copy(table.reads(), std::back_inserter(gets));
        if (!table.seen.active_ports.empty() && table.blocks.front() == Knowledge::Unread &&
            table.has_room_for_mark())
            gets.push_back({guid, Attribute::Lft, table.mark_block()});
    }
    return gets;
}

std::vector<Packet> Installed::marks_for(const std::set<PortKey>& drained, const std::set<Guid>& fixed) {
    std::vector<Packet> sets;
    for (auto& [guid, table] : tables_) {
        std::vector<Port> ports;
        for (auto end = drained.lower_bound({guid, Port{0}}); end != drained.end() && end->first == guid;
             ++end)
            ports.push_back(end->second);
        const Bytes mark = drain_mark(ports);
        if (mark == drain_mark(table.marked) || !table.has_room_for_mark() || fixed.contains(guid)) continue;
        table.blank_until = std::min(table.blank_until, static_cast<Lid>(table.ports.size() - 1));
        sets.push_back({guid, Attribute::Lft, table.mark_block(), mark});
    }
    return sets;
}

std::vector<PortKey> Installed::marked_ports() const {
    std::vector<PortKey> ends;
    for (const auto& [guid, table] : tables_) {
        for (const Port port : table.marked) ends.emplace_back(guid, port);
    }
    return ends;
}

std::vector<Packet> Installed::begin_blanking(Lid top, const std::set<Guid>& fixed) {
    std::vector<Packet> sets;
    Bytes blank;
    blank.fill(raw(kNoPort));
    for (auto& [guid, table] : tables_) {
        table.blanking_until = kNoLid;
        if (!table.would_uncover(top) || fixed.contains(guid) || !is_known(guid)) continue;
        const std::uint32_t last = raw(top) / kLidsPerBlock;
        for (std::uint32_t number = table.first_unknown_block(); number <= last; ++number)
            sets.push_back(
                {guid, Attribute::Lft, number, number < table.blocks.size() ? table.block(number) : blank});
        table.blanking_until = static_cast<Lid>((last + 1) * kLidsPerBlock - 1);
    }
    return sets;
}

void Installed::end_blanking(const std::vector<Packet>& failures) {
    for (const Packet& packet : failures) tables_.at(packet.to).blanking_until = kNoLid;
    for (auto& [guid, table] : tables_) table.blank_until = std::max(table.blank_until, table.blanking_until);
}

// A switch ignores LID 0 and what is above its top, and may read back anything there.
bool Installed::note_block(Table& table, const Packet& packet, const Reply& reply) {
    const std::size_t number = packet.modifier, first = number * kLidsPerBlock;
    if (number == table.mark_block() && reply.has_data())
        table.marked = ports_marked_in(packet.set.value_or(reply.bytes));
    if (number >= table.blocks.size()) return reply.has_data();
    const auto within_top = [&](Bytes bytes) {
        for (std::size_t i = 0; i < kLidsPerBlock; ++i) {
            if (first + i == 0 || first + i > raw(table.top) || bytes[i] > table.seen.port_count)
                bytes[i] = raw(kNoPort);
        }
        return bytes;
    };
    Knowledge& known = table.blocks[number];
    if (!reply.has_data()) {
        if (packet.set && within_top(*packet.set) != table.block(number) && known == Knowledge::Unread)
            table.last_known = kNoLid;
        if (packet.set && known != Knowledge::Unread && within_top(*packet.set) != table.block(number)) {
            known = Knowledge::InDoubt;
            table.attempted[number] = within_top(*packet.set);
        }
        return false;
    }
    const Bytes held = within_top(reply.bytes);
    std::ranges::transform(held, &table.ports[first],
                           [](std::uint8_t port) { return static_cast<Port>(port); });
    known = Knowledge::Acknowledged;
    table.attempted.erase(number);
    if (raw(table.last_known) / kLidsPerBlock == number) table.last_known = kNoLid;
    return !packet.set || held == within_top(*packet.set);
}

bool Installed::note_map(Table& table, const Packet& packet, const Reply& reply) {
    const std::size_t side = table.seen.port_count + 1, turn = table.turn(packet.modifier);
    table.maps.resize(side * side);
    table.turns.resize(side * side, Knowledge::Unread);
    if (reply.has_data()) {
        table.maps[turn] = map_of(reply.bytes);
        table.turns[turn] = Knowledge::Acknowledged;
    } else if (packet.set && table.turns[turn] == Knowledge::Acknowledged &&
               map_of(*packet.set) != table.maps[turn]) {
        table.turns[turn] = Knowledge::InDoubt;
    }
    return reply.has_data() && (!packet.set || map_of(*packet.set) == table.maps[turn]);
}

bool Installed::note(const Packet& packet, const Reply& reply) {
    Table& table = tables_.at(packet.to);
    return packet.what == Attribute::Lft ? note_block(table, packet, reply) : note_map(table, packet, reply);
}

std::vector<Packet> Installed::note_sent(const Fabric& fabric, const Tables& tables,
                                         const std::vector<SwitchId>& fixed,
                                         std::vector<std::pair<Packet, Reply>> missed) {
    std::vector<Table*> rows;
    std::vector<Packet> needed;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        Table& table = tables_.at(fabric.switches()[at].guid);
        rows.push_back(std::ranges::binary_search(fixed, at) ? nullptr : &table);
        // OpenSM takes the blocks that it uncovers to be blank, and may not have sent them.
        for (std::uint32_t number = table.first_unknown_block();
             table.would_uncover(fabric.top_lid()) && number <= raw(fabric.top_lid()) / kLidsPerBlock;
             ++number)
            missed.emplace_back(Packet{table.seen.guid, Attribute::Lft, number}, Reply{});
        table.set_top(fabric.top_lid());
    }
    // What was missed keeps what was known of it, and all else is as it was sent.
    std::set<std::tuple<SwitchId, Attribute, std::uint32_t>> is_missed;
    for (auto [packet, reply] : missed) {
        const SwitchId at = fabric.find_switch(packet.to);
        if (at == kNone || rows[at] == nullptr) continue;
        const bool is_block = packet.what == Attribute::Lft;
        if (is_block && packet.modifier >= rows[at]->blocks.size()) continue;
        packet.set = is_block
                         ? block_of(tables.unicast, at, packet.modifier)
                         : bytes_of(tables.sl2vl.turn(input_of(packet.modifier),
                                                      fabric.channel_id(at, output_of(packet.modifier))));
        if (!is_missed.emplace(at, packet.what, packet.modifier).second) continue;
        const bool is_held = note(packet, reply);
        const Knowledge known =
            is_block ? rows[at]->blocks[packet.modifier] : rows[at]->turns[rows[at]->turn(packet.modifier)];
        if (reply.has_data() ? !is_held : known != Knowledge::Acknowledged) needed.push_back(packet);
    }
    for_each_tile(
        rows.size(), tables.unicast.lid_count(), [&](SwitchId at, std::size_t first, std::size_t end) {
            if (rows[at] == nullptr || is_missed.contains({at, Attribute::Lft, first / kLidsPerBlock}))
                return;
            for (std::size_t lid = first; lid < end; ++lid)
                rows[at]->ports[lid] = tables.unicast.toward(static_cast<Lid>(lid))[at];
            rows[at]->blocks[first / kLidsPerBlock] = Knowledge::Acknowledged;
            if (raw(rows[at]->last_known) / kLidsPerBlock == first / kLidsPerBlock)
                rows[at]->last_known = kNoLid;
        });
    for (SwitchId at{0}; at < rows.size() && !tables.sl2vl.empty(); ++at) {
        if (rows[at] == nullptr) continue;
        for_each_mapped_turn(fabric, at, [&](Port in, ChannelId out) {
            const Packet packet{{}, Attribute::Sl2Vl, turn_modifier(in, fabric.channels()[out].port)};
            if (!is_missed.contains({at, Attribute::Sl2Vl, packet.modifier}))
                note_map(*rows[at], packet, Reply::with(bytes_of(tables.sl2vl.turn(in, out))));
        });
    }
    return needed;
}

bool Installed::has_all_of(const Fabric& fabric) const {
    return std::ranges::all_of(fabric.switches(),
                               [&](const Switch& at) { return tables_.contains(at.guid); });
}

bool Installed::carries_traffic() const {
    return std::ranges::any_of(tables_,
                               [](const auto& table) { return !table.second.seen.active_ports.empty(); });
}

bool Installed::is_known(Guid at) const {
    return tables_.at(at).reads().empty();
}

Packet Installed::harmless_write(const Packet& packet) const {
    const Table& table = tables_.at(packet.to);
    if (packet.what == Attribute::Sl2Vl && !table.turns.empty()) {
        const std::size_t turn = table.turn(packet.modifier);
        // A map that need not be known bears on no loop.
        const bool is_acknowledged = table.turns[turn] == Knowledge::Acknowledged;
        if (is_acknowledged || packet.set)
            return {packet.to, packet.what, packet.modifier,
                    is_acknowledged ? bytes_of(table.maps[turn]) : packet.set};
    }
    const std::uint32_t number =
        packet.what == Attribute::Lft && packet.modifier < table.blocks.size() ? packet.modifier : 0;
    return {packet.to, Attribute::Lft, number, table.block(number)};
}

void Installed::Table::add_doubts(SwitchId at, const Fabric& fabric, InForce& held) const {
    // OpenSM raises the top of a fixed switch too, and so uncovers entries that nobody will overwrite.
    for (unsigned number = raw(top) + 1U;
         held.hindrances.is_fixed(at) && would_uncover(fabric.top_lid()) && number <= raw(fabric.top_lid());
         ++number)
        held.hindrances.doubts.push_back({static_cast<Lid>(number), at, kNoPort, true});
    for (std::size_t number = 0; number < blocks.size() && !seen.active_ports.empty(); ++number) {
        if (blocks[number] == Knowledge::Acknowledged) continue;
        const std::size_t first = number * kLidsPerBlock;
        for (std::size_t i = first == 0;
             i < kLidsPerBlock && first + i <= raw(std::min(top, fabric.top_lid())); ++i) {
            const auto lid = static_cast<Lid>(first + i);
            const EndpointId id = fabric.endpoint_of(lid);
            if (blocks[number] == Knowledge::InDoubt) {
                const auto other = static_cast<Port>(attempted.at(number)[i]);
                if (other != ports[first + i]) held.hindrances.doubts.push_back({lid, at, other});
            } else if (lid <= last_known && raw(last_known) / kLidsPerBlock == number) {
                continue;
            } else if (id != kNone && fabric.endpoints()[id].at == at) {
                // Any engine gives a switch the same entries for its own ports.
                held.tables.unicast.set(at, lid, fabric.endpoints()[id].switch_port);
            } else {
                held.hindrances.doubts.push_back({lid, at, kNoPort, true});
            }
        }
    }
}

void Installed::Table::add_maps(SwitchId at, const Fabric& fabric, InForce& held) const {
    for (const Channel& out : fabric.ports(at))
        held.has_unknown_maps[fabric.channel_id(at, out.port)] = !fabric.switch_node(at).maps_sls;
    for_each_mapped_turn(fabric, at, [&](Port in, ChannelId out) {
        const std::size_t index = turn(turn_modifier(in, fabric.channels()[out].port));
        held.has_guessed_maps |= (turns.empty() || turns[index] != Knowledge::Acknowledged) &&
                                 held.hindrances.is_fixed(at) && fabric.channels()[out].joins_switches();
        // A switch that has been silent ever since a write has most likely not taken it.
        if (!turns.empty() && turns[index] != Knowledge::Unread) {
            held.tables.sl2vl.set_turn(in, out, maps[index]);
        } else if (!held.is_new[fabric.channel_id(at, in)]) {
            held.has_unknown_maps[out] = true;
        }
    });
}

InForce Installed::in_force(const Fabric& fabric, std::vector<CableId> inactive, const std::set<Guid>& fixed,
                            bool qos) const {
    InForce held{{ForwardingTables(fabric), qos ? Sl2VlTables(fabric) : Sl2VlTables()}, {}};
    for (const Channel& channel : fabric.channels())
        held.is_new.push_back(std::ranges::binary_search(inactive, channel.cable));
    held.has_unknown_maps.resize(fabric.channels().size());
    held.hindrances.inactive = std::move(inactive);
    held.marked_as_drained = marked_ports();

    std::vector<const Table*> rows;
    for (const Switch& at : fabric.switches()) rows.push_back(&tables_.at(at.guid));
    ForwardingTables& entries = held.tables.unicast;
    for_each_tile(rows.size(), entries.lid_count(), [&](SwitchId at, std::size_t first, std::size_t end) {
        const std::vector<Port>& ports = rows[at]->ports;
        for (std::size_t lid = first; lid < std::min(end, ports.size()); ++lid)
            entries.set(at, static_cast<Lid>(lid), ports[lid]);
    });
    for (SwitchId at{0}; at < rows.size(); ++at) {
        if (fixed.contains(rows[at]->seen.guid) || !rows[at]->reads().empty())
            held.hindrances.fixed.push_back(at);
        rows[at]->add_doubts(at, fabric, held);
        if (qos) rows[at]->add_maps(at, fabric, held);
    }
    std::ranges::stable_sort(held.hindrances.doubts, {}, &Doubt::lid);
    return held;
}

std::vector<Packet> Installed::writes_for(const Fabric& fabric, const Stage& stage, const Sl2VlTables& maps,
                                          const Hindrances& hindrances) const {
    std::vector<Packet> sets;
    std::map<std::pair<SwitchId, std::uint32_t>, std::size_t> packet_of;
    for (const EntryWrite& write : stage.writes) {
        const std::uint32_t number = raw(write.lid) / kLidsPerBlock;
        const auto [place, is_new] = packet_of.try_emplace({write.at, number}, sets.size());
        const Guid to = fabric.switches()[write.at].guid;
        if (is_new) sets.push_back({to, Attribute::Lft, number, tables_.at(to).block(number)});
        (*sets[place->second].set)[raw(write.lid) % kLidsPerBlock] = raw(write.port);
    }
    for (SwitchId at{0}; at < fabric.switches().size() && stage.kind == Stage::Kind::Sl2Vl; ++at) {
        if (hindrances.is_fixed(at)) continue;
        const Table& table = tables_.at(fabric.switches()[at].guid);
        for_each_mapped_turn(fabric, at, [&](Port in, ChannelId out) {
            const std::uint32_t modifier = turn_modifier(in, fabric.channels()[out].port);
            if (table.maps.at(table.turn(modifier)) != maps.turn(in, out))
                sets.push_back({table.seen.guid, Attribute::Sl2Vl, modifier, bytes_of(maps.turn(in, out))});
        });
    }
    return sets;
}

}  // namespace ibweave
