#include "testbed/recorded_sweep.h"

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/error.h"
#include "formats/port_codes.h"

namespace ibweave {
namespace {

struct RecordedPort {
    probe::PortRecord state;
    PortArbitration arbitration;
    std::vector<Sl2VlMap> maps;  // by input port
};

struct RecordedNode {
    std::vector<RecordedPort> ports;
    std::vector<Port> lft;
};

using RecordedNodes = std::map<Guid, RecordedNode>;

template <class Record>
std::vector<Record> take(std::istream& in, std::size_t count) {
    std::vector<Record> records(count);
    if (!in.read(reinterpret_cast<char*>(records.data()), count * sizeof(Record))) {
        throw Error("opensm could not record its tables; set TMPDIR to a folder with more room");
    }
    return records;
}

template <class Record>
Record take(std::istream& in) {
    return take<Record>(in, 1).front();
}

std::vector<ArbitrationEntry> served_entries(std::span<const probe::ArbitrationRecord::Entry> table) {
    std::vector<ArbitrationEntry> entries;
    for (const auto& [vl, weight] : table) {
        if (weight != 0) entries.push_back({static_cast<Vl>(vl & 15), weight});
    }
    return entries;
}

void take_vl_tables(std::istream& in, unsigned inputs, RecordedPort& port) {
    const auto arbitration = take<probe::ArbitrationRecord>(in);
    port.arbitration = {served_entries(arbitration.high), served_entries(arbitration.low),
                        arbitration.high_limit};
    for (const probe::Sl2VlRecord& table : take<probe::Sl2VlRecord>(in, inputs)) {
        Sl2VlMap& map = port.maps.emplace_back();
        for (unsigned sl = 0; sl < kSlCount; ++sl) map.set(static_cast<Sl>(sl), static_cast<Vl>(table[sl]));
    }
}

RecordedNodes take_nodes(std::istream& in, const probe::SweepRecord& sweep) {
    RecordedNodes nodes;
    for (unsigned i = 0; i < sweep.node_count; ++i) {
        const auto record = take<probe::NodeRecord>(in);
        RecordedNode& node = nodes[static_cast<Guid>(record.guid)];
        node.ports.resize(record.port_count + 1);
        for (RecordedPort& port : node.ports) {
            port.state = take<probe::PortRecord>(in);
            if (sweep.qos) take_vl_tables(in, record.is_switch ? node.ports.size() : 1, port);
        }
        if (record.is_switch) node.lft = take<Port>(in, sweep.lid_count);
    }
    return nodes;
}

// An adapter may have another node GUID under ibsim, so it is known by the switch port that leads to it.
RecordedNodes by_real_guid(RecordedNodes simulated, const FabricPlan& plan) {
    RecordedNodes real;
    for (const Node& node : plan.nodes) {
        if (node.kind == NodeKind::Switch) real.insert(simulated.extract(node.guid));
    }
    for (const Cable& cable : plan.cables) {
        const bool a_is_switch = plan.nodes[cable.a.node].kind == NodeKind::Switch;
        const auto [near, far] = a_is_switch ? std::pair(cable.a, cable.b) : std::pair(cable.b, cable.a);
        const auto from = real.find(plan.nodes[near.node].guid);
        if (from == real.end()) continue;
        const auto peer = static_cast<Guid>(from->second.ports.at(raw(near.port)).state.peer_node);
        if (auto adapter = simulated.extract(peer))
            real[plan.nodes[far.node].guid] = std::move(adapter.mapped());
    }
    return real;
}

PathSls take_path_sls(std::istream& in, std::size_t lid_count) {
    if (in.peek() == std::istream::traits_type::eof()) return nullptr;
    auto rows = std::make_shared<std::vector<std::vector<Sl>>>(lid_count);
    while (in.peek() != std::istream::traits_type::eof()) {
        const auto record = take<probe::PathSlRecord>(in);
        rows->at(record.source) = take<Sl>(in, lid_count);
    }
    return [rows](Lid source, Lid destination) {
        const bool listed = raw(source) < rows->size() && raw(destination) < (*rows)[raw(source)].size();
        return listed ? (*rows)[raw(source)][raw(destination)] : Sl{};
    };
}

FabricPlan plan_as_found(FabricPlan plan, const RecordedNodes& found) {
    const auto state = [&](const Node& node, Port port) {
        const auto entry = found.find(node.guid);
        return entry == found.end() ? probe::PortRecord{} : entry->second.ports.at(raw(port)).state;
    };
    std::vector<NodeId> absent_nodes;
    for (NodeId id{0}; id < plan.nodes.size(); ++id) {
        Node& node = plan.nodes[id];
        if (!found.contains(node.guid)) absent_nodes.push_back(id);
        for (Address& address : node.addresses) {
            address.lid = static_cast<Lid>(state(node, address.port).lid);
            address.lmc = state(node, address.port).lmc;
        }
    }
    std::vector<CableId> absent_cables;
    for (CableId id{0}; id < plan.cables.size(); ++id) {
        Cable& cable = plan.cables[id];
        const probe::PortRecord a = state(plan.nodes[cable.a.node], cable.a.port);
        const probe::PortRecord b = state(plan.nodes[cable.b.node], cable.b.port);
        cable.vls = vls_of_code(std::min(a.vls_code, b.vls_code));
        if (a.peer_node == 0 || b.peer_node == 0) absent_cables.push_back(id);
    }
    return without(plan, absent_nodes, absent_cables);
}

ForwardingTables recorded_unicast(const Fabric& fabric, const RecordedNodes& nodes) {
    ForwardingTables unicast(fabric);
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        const std::vector<Port>& lft = nodes.at(fabric.switches()[at].guid).lft;
        for (std::size_t lid = 1; lid < std::min(lft.size(), unicast.lid_count()); ++lid) {
            unicast.set(at, static_cast<Lid>(lid), lft[lid]);
        }
    }
    return unicast;
}

void add_recorded_vl_tables(const Fabric& fabric, const RecordedNodes& nodes, Tables& tables) {
    tables.sl2vl = Sl2VlTables(fabric);
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& out = fabric.channels()[id];
        const RecordedPort& port = nodes.at(fabric.switches()[out.from].guid).ports.at(raw(out.port));
        for (unsigned in = 0; in < port.maps.size(); ++in) {
            tables.sl2vl.set_turn(static_cast<Port>(in), id, port.maps[in]);
        }
        tables.arbitration.by_channel.push_back(port.arbitration);
    }
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        const Endpoint& endpoint = fabric.endpoints()[id];
        const RecordedPort& port = nodes.at(fabric.endpoint_node(id).guid).ports.at(raw(endpoint.node_port));
        if (endpoint.kind != EndpointKind::Switch) tables.sl2vl.set_injection(id, port.maps.front());
        tables.arbitration.by_endpoint.push_back(port.arbitration);
    }
}

}  // namespace

RecordedSweep read_recorded_sweep(const std::filesystem::path& file, const FabricPlan& simulated) {
    std::ifstream in(file, std::ios::binary);
    const auto sweep = take<probe::SweepRecord>(in);
    if (sweep.version != probe::kLayoutVersion) {
        throw Error("libibweave_probe.so comes from another version of ibweave; install both from one build");
    }
    std::vector<probe::BlockRecord> blocks = take<probe::BlockRecord>(in, sweep.block_count);
    const RecordedNodes nodes = by_real_guid(take_nodes(in, sweep), simulated);
    RecordedSweep recorded{
        Fabric(plan_as_found(simulated, nodes)), {}, sweep.engine_seconds, std::move(blocks)};
    recorded.tables.unicast = recorded_unicast(recorded.fabric, nodes);
    if (sweep.qos) add_recorded_vl_tables(recorded.fabric, nodes, recorded.tables);
    recorded.tables.path_sl = take_path_sls(in, sweep.lid_count);
    return recorded;
}

}  // namespace ibweave
