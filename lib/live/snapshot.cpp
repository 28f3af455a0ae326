#include "live/snapshot.h"

#include <algorithm>
#include <array>
#include <optional>

#include "fabric/error.h"
#include "fabric/names.h"
#include "live/discovery.h"

namespace ibweave {
namespace {

using Attribute = std::array<std::uint8_t, IB_SMP_DATA_SIZE>;

// Ends the questions to one port: each further one would cost a timeout.
struct NoAnswer {};

class TableQueries {
public:
    TableQueries(SnapshotOptions options, const Discovery& discovery, Snapshot& snapshot)
        : discovery_(discovery),
          fabric_(snapshot.fabric),
          tables_(snapshot.tables),
          silences_(snapshot.silences),
          with_vl_tables_(options.with_vl_tables) {
        int classes[]{IB_SMI_CLASS, IB_SMI_DIRECT_CLASS};
        port_.reset(mad_rpc_open_port(options.adapter.empty() ? nullptr : options.adapter.data(),
                                      options.port, classes, 2));
        if (!port_) throw Error("cannot open the local port for management queries; run as root");
        mad_rpc_set_timeout(port_.get(), options.timeout_ms);
        smp_mkey_set(port_.get(), options.management_key);
        tables_.unicast = ForwardingTables(fabric_);
        if (!with_vl_tables_) return;
        tables_.sl2vl = Sl2VlTables(fabric_);
        tables_.arbitration.by_channel.resize(fabric_.channels().size());
        tables_.arbitration.by_endpoint.resize(fabric_.endpoints().size());
    }

    // With the adapters that are cabled to it.
    void read_switch(SwitchId at) {
        const Switch& own = fabric_.switches()[at];
        note_unheard_neighbours(at);
        ask(own.self, [&] {
            read_unicast(at);
            read_multicast(at);
            if (with_vl_tables_) read_switch_vl_tables(at);
        });
        for (EndpointId id = own.self + 1; with_vl_tables_ && id < own.self + own.endpoint_count; ++id) {
            ask(id, [&] { read_adapter_vl_tables(id); });
        }
    }

    // SL n on VL n everywhere, though links lack some of those VLs: no subnet manager writes that.
    bool sl2vl_is_unprogrammed() const {
        const auto& cables = fabric_.plan().cables;
        return with_vl_tables_ && maps_are_identity_ &&
               std::any_of(cables.begin(), cables.end(),
                           [](const Cable& cable) { return cable.vls < kMaxDataVls; });
    }

private:
    void ask(EndpointId id, const std::function<void()>& questions) {
        const Endpoint& endpoint = fabric_.endpoints()[id];
        // An adapter answers for the port that it is asked through, so the way leads over its own cable.
        route_ = found_switch(endpoint.at).path_portid;
        if (endpoint.kind != EndpointKind::Switch && route_.drpath.cnt + 1 < IB_SUBNET_PATH_HOPS_MAX) {
            route_.drpath.p[++route_.drpath.cnt] = raw(endpoint.switch_port);
        }
        try {
            questions();
        } catch (const NoAnswer&) {
            silences_.push_back({id, fmt::format("{} did not answer when asked for its {}",
                                                 endpoint_name(fabric_, id), topic_)});
        }
    }

    // Empty when the port answers that it has no such table.
    std::optional<Attribute> query(const char* topic, unsigned attribute, unsigned modifier) {
        topic_ = topic;
        Attribute data{};
        int status = 0;
        if (smp_query_status_via(data.data(), &route_, attribute, modifier, 0, &status, port_.get()) !=
            nullptr)
            return data;
        if (status == 0 || (status & IB_MAD_STS_BUSY) != 0) throw NoAnswer{};
        return std::nullopt;
    }

    const ibnd_node_t& found_switch(SwitchId at) const {
        return discovery_.node(fabric_.switches()[at].node);
    }

    void note_unheard_neighbours(SwitchId at) {
        constexpr unsigned kLinkDown = 1;
        for (const Channel& channel : fabric_.ports(at).subspan(1)) {
            const ibnd_port_t* port = found_switch(at).ports[raw(channel.port)];
            if (channel.cable != kNone ||
                (port != nullptr && attribute_field(port->info, IB_PORT_STATE_F) <= kLinkDown))
                continue;
            const std::string name = port_name(fabric_, fabric_.channel_id(at, channel.port));
            silences_.push_back(
                {fabric_.switches()[at].self,
                 name + (port == nullptr ? " did not tell its state"
                                         : " is up, but the node at its other end did not answer")});
        }
    }

    void read_unicast(SwitchId at) {
        // Discovery goes on when a switch keeps its SwitchInfo to itself.
        switch_info_ = query("SwitchInfo", IB_ATTR_SWITCH_INFO, 0).value_or(Attribute{});
        const unsigned top = std::min<unsigned>(attribute_field(switch_info_.data(), IB_SW_LINEAR_FDB_TOP_F),
                                                raw(fabric_.top_lid()));
        for (unsigned first = 0; first <= top; first += kLidsPerBlock) {
            const std::optional<Attribute> block =
                query("forwarding table", IB_ATTR_LINEARFORWTBL, first / kLidsPerBlock);
            if (!block) throw NoAnswer{};
            for (unsigned lid = std::max(first, 1U); lid <= top && lid < first + kLidsPerBlock; ++lid) {
                tables_.unicast.set(at, static_cast<Lid>(lid), Port{(*block)[lid - first]});
            }
        }
    }

    unsigned multicast_group_count() const {
        const unsigned capacity = std::min(attribute_field(switch_info_.data(), IB_SW_MCAST_FDB_CAP_F),
                                           0xFFFF - kFirstMulticastLid);
        const unsigned top = attribute_field(switch_info_.data(), IB_SW_MCAST_FDB_TOP_F);
        return top < kMaxUnicastLid ? capacity : std::min(capacity, top + 1 - kFirstMulticastLid);
    }

    // A block holds 16-port masks for 32 groups.
    void read_multicast(SwitchId at) {
        const unsigned groups = multicast_group_count();
        const unsigned port_count = fabric_.switches()[at].port_count;
        for (unsigned first = 0; first < groups; first += 32) {
            for (unsigned position = 0; position <= port_count / 16; ++position) {
                const auto block =
                    query("multicast table", IB_ATTR_MULTICASTFORWTBL, position << 28 | first / 32);
                if (!block) return;
                for (unsigned entry = 0; entry < std::min(32U, groups - first); ++entry) {
                    const unsigned mask = (*block)[2 * entry] << 8 | (*block)[2 * entry + 1];
                    for (unsigned port = 16 * position; port <= std::min(port_count, 16 * position + 15);
                         ++port) {
                        if ((mask >> port % 16 & 1) == 0) continue;
                        tables_.multicast[static_cast<Lid>(kFirstMulticastLid + first + entry)].push_back(
                            fabric_.channel_id(at, static_cast<Port>(port)));
                    }
                }
            }
        }
    }

    Sl2VlMap read_sl2vl_map(Port in, Port out) {
        const Attribute table =
            query("SL2VL table", IB_ATTR_SLVL_TABLE, raw(in) << 8 | raw(out)).value_or(Attribute{});
        Sl2VlMap map;
        for (std::uint8_t sl = 0; sl < kSlCount; ++sl)
            map.set(Sl{sl}, static_cast<Vl>(table[sl / 2] >> (sl % 2 == 0 ? 4 : 0) & 15));
        for (std::uint8_t sl = 0; sl < kMaxDataVls; ++sl) maps_are_identity_ &= map.vl(Sl{sl}) == Vl{sl};
        return map;
    }

    // A table of up to 64 entries takes two blocks.
    std::vector<ArbitrationEntry> read_arbitration_table(Port port, unsigned first_block, unsigned capacity) {
        std::vector<ArbitrationEntry> entries;
        for (unsigned block = first_block; block < first_block + 2 && entries.size() < capacity; ++block) {
            const auto data = query("VL arbitration table", IB_ATTR_VL_ARBITRATION, block << 16 | raw(port));
            for (std::size_t at = 0; data && at < data->size() && entries.size() < capacity; at += 2) {
                entries.push_back({static_cast<Vl>((*data)[at] & 15), (*data)[at + 1]});
            }
        }
        return entries;
    }

    PortArbitration read_arbitration(const ibnd_node_t& node, Port port) {
        const std::uint8_t* info = node.ports[raw(port)]->info;
        return {
            .high = read_arbitration_table(port, 3, attribute_field(info, IB_PORT_VL_ARBITRATION_HIGH_CAP_F)),
            .low = read_arbitration_table(port, 1, attribute_field(info, IB_PORT_VL_ARBITRATION_LOW_CAP_F)),
            .high_limit = static_cast<std::uint8_t>(attribute_field(info, IB_PORT_VL_HIGH_LIMIT_F))};
    }

    void read_switch_vl_tables(SwitchId at) {
        for (const Channel& out : fabric_.ports(at)) {
            if (out.cable == kNone) continue;
            const ChannelId id = fabric_.channel_id(at, out.port);
            for (const Channel& in : fabric_.ports(at)) {
                if (in.cable != kNone || in.port == Port{0})
                    tables_.sl2vl.set_turn(in.port, id, read_sl2vl_map(in.port, out.port));
            }
            tables_.arbitration.by_channel[id] = read_arbitration(found_switch(at), out.port);
        }
    }

    void read_adapter_vl_tables(EndpointId id) {
        const Endpoint& endpoint = fabric_.endpoints()[id];
        tables_.sl2vl.set_injection(id, read_sl2vl_map(Port{0}, Port{0}));
        tables_.arbitration.by_endpoint[id] =
            read_arbitration(discovery_.node(endpoint.node), endpoint.node_port);
    }

    const Discovery& discovery_;
    const Fabric& fabric_;
    Tables& tables_;
    std::vector<Silence>& silences_;
    bool with_vl_tables_;
    bool maps_are_identity_ = true;
    std::unique_ptr<ibmad_port, decltype(&mad_rpc_close_port)> port_{nullptr, mad_rpc_close_port};
    ib_portid_t route_{};
    Attribute switch_info_{};
    const char* topic_ = "";
};

}  // namespace

Snapshot take_snapshot(const SnapshotOptions& options) {
    const Discovery discovery(options);
    Snapshot snapshot{Fabric(discovery.plan()), {}, {}};
    TableQueries queries(options, discovery, snapshot);
    const std::size_t count = snapshot.fabric.switches().size();
    for (SwitchId at{0}; at < count; ++at) {
        if (options.progress) options.progress(at, count);
        queries.read_switch(at);
    }
    if (options.progress) options.progress(count, count);
    if (queries.sl2vl_is_unprogrammed()) snapshot.tables.sl2vl = {};
    return snapshot;
}

}  // namespace ibweave
