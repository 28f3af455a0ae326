#include "live/snapshot.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/port_codes.h"
#include "live/discovery.h"
#include "live/sl2vl_review.h"

namespace ibweave {

// Ends the questions for one kind of table or, after silence, all those to one port: each would cost
// timeouts.
struct NoAnswer {
    const char* topic;
    Answer kind;
};

class TableQueries {
public:
    TableQueries(const SnapshotOptions& options, const Discovery& discovery, Snapshot& snapshot)
        : discovery_(discovery),
          smp_(options),
          snapshot_(snapshot),
          fabric_(snapshot.fabric),
          tables_(snapshot.tables),
          with_vl_tables_(options.with_vl_tables) {
        tables_.unicast = ForwardingTables(fabric_);
        tables_.partitions = partitions_;
        if (!with_vl_tables_) return;
        tables_.sl2vl = Sl2VlTables(fabric_);
        tables_.arbitration.by_channel.resize(fabric_.channels().size());
        tables_.arbitration.by_endpoint.resize(fabric_.endpoints().size());
    }

    // With the adapters that are cabled to it.
    void read_switch(SwitchId at) {
        const Switch& own = fabric_.switches()[at];
        note_unheard_ports(at);
        turn_to(own.self);
        switch_info_ = {};
        ask([&] { read_unicast(at); });
        ask([&] { read_multicast(at); });
        if (with_vl_tables_) {
            ask([&] { read_switch_sl2vl(at); });
            ask([&] { read_switch_arbitration(at); });
        }
        for (EndpointId id = own.self + 1; id < own.self + own.endpoint_count; ++id) {
            const CableEnd end{fabric_.endpoints()[id].node, fabric_.endpoints()[id].node_port};
            turn_to(id);
            ask([&] { read_pkeys(id); });
            if (!with_vl_tables_) continue;
            ask([&] {
                tables_.sl2vl.set_injection(
                    id, read_sl2vl_map(0, end, fabric_.channel_id(at, fabric_.endpoints()[id].switch_port)));
            });
            ask([&] { tables_.arbitration.by_endpoint[id] = read_arbitration(end); });
        }
    }

    void read_only_unicast(SwitchId at) {
        turn_to(fabric_.switches()[at].self);
        ask([&] { read_unicast(at); });
    }

    void finish(const ManagementKeys& keys) {
        review_.conclude(fabric_.plan(), tables_.sl2vl, snapshot_.warnings);
        if (has_met_silence_) snapshot_.warnings.push_back(keys.advice());
    }

private:
    void turn_to(EndpointId id) {
        asked_ = id;
        target_ = discovery_.target(fabric_.endpoints()[id].node, fabric_.endpoints()[id].node_port);
        is_silent_ = false;
    }

    void ask(const std::function<void()>& questions) {
        try {
            if (!is_silent_) questions();
        } catch (const NoAnswer& failure) {
            is_silent_ = failure.kind == Answer::None;
            has_met_silence_ |= is_silent_;
            snapshot_.silences.push_back(
                {asked_, fmt::format("{} {} when asked for its {}", endpoint_name(fabric_, asked_),
                                     is_silent_ ? "did not answer" : "gave an error", failure.topic)});
        }
    }

    Attribute query(const char* topic, unsigned attribute, unsigned modifier) const {
        const Reply reply = smp_.get(target_, attribute, modifier);
        if (reply.kind != Answer::Given) throw NoAnswer{topic, reply.kind};
        return reply.data;
    }

    void note_unheard_ports(SwitchId at) {
        const Switch& own = fabric_.switches()[at];
        const auto note = [&](EndpointId id, CableEnd end, const char* what) {
            snapshot_.silences.push_back({id, cable_end_name(fabric_.plan(), end) + what});
            has_met_silence_ = true;
        };
        for (const Channel& channel : fabric_.ports(at)) {
            const CableEnd end{own.node, channel.port};
            if (discovery_.port_info(end.node, end.port) == nullptr)
                note(own.self, end, " did not tell its state");
            if (discovery_.leads_to_silence(end.node, end.port))
                note(own.self, end, " is up, but the node at its other end did not answer");
        }
        for (EndpointId id = own.self + 1; id < own.self + own.endpoint_count; ++id) {
            const CableEnd end{fabric_.endpoints()[id].node, fabric_.endpoints()[id].node_port};
            if (discovery_.port_info(end.node, end.port) == nullptr)
                note(id, end, " did not tell its state and LID");
        }
    }

    void read_unicast(SwitchId at) {
        // Discovery goes on when a switch keeps its SwitchInfo to itself.
        switch_info_ = query("SwitchInfo", IB_ATTR_SWITCH_INFO, 0);
        const unsigned top =
            std::min<unsigned>(attribute_field(switch_info_, IB_SW_LINEAR_FDB_TOP_F), raw(fabric_.top_lid()));
        for (unsigned first = 0; first <= top; first += kLidsPerBlock) {
            const Attribute block = query("forwarding table", IB_ATTR_LINEARFORWTBL, first / kLidsPerBlock);
            for (unsigned lid = std::max(first, 1U); lid <= top && lid < first + kLidsPerBlock; ++lid) {
                tables_.unicast.set(at, static_cast<Lid>(lid), Port{block[lid - first]});
            }
        }
    }

    unsigned multicast_group_count() const {
        const unsigned capacity =
            std::min(attribute_field(switch_info_, IB_SW_MCAST_FDB_CAP_F), 0xFFFF - kFirstMulticastLid);
        const unsigned top = attribute_field(switch_info_, IB_SW_MCAST_FDB_TOP_F);
        return top < kMaxUnicastLid ? capacity : std::min(capacity, top + 1 - kFirstMulticastLid);
    }

    // A block holds 16-port masks for 32 groups.
    void read_multicast(SwitchId at) {
        const unsigned groups = multicast_group_count();
        const unsigned port_count = fabric_.switches()[at].port_count;
        for (unsigned first = 0; first < groups; first += 32) {
            for (unsigned position = 0; position <= port_count / 16; ++position) {
                const Attribute block =
                    query("multicast table", IB_ATTR_MULTICASTFORWTBL, position << 28 | first / 32);
                for (unsigned entry = 0; entry < std::min(32U, groups - first); ++entry) {
                    const unsigned mask = block[2 * entry] << 8 | block[2 * entry + 1];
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

    // Half a table would bar the port from partitions that it is in.
    void read_pkeys(EndpointId id) {
        constexpr unsigned kKeysInBlock = 32;
        std::vector<std::uint16_t> keys;
        const unsigned capacity = discovery_.pkey_capacity(fabric_.endpoints()[id].node);
        for (unsigned block = 0; keys.size() < capacity; ++block) {
            const Attribute data = query("P_Key table", IB_ATTR_PKEY_TBL, block);
            for (unsigned at = 0; at < kKeysInBlock && keys.size() < capacity; ++at)
                keys.push_back(data[2 * at] << 8 | data[2 * at + 1]);
        }
        for (const std::uint16_t key : keys) partitions_->add(id, key);
    }

    bool lacks_sl_mapping() const {
        constexpr unsigned kHasSlMapping = 1U << 6;
        const Endpoint& endpoint = fabric_.endpoints()[asked_];
        const Attribute* info = discovery_.port_info(endpoint.node, endpoint.node_port);
        return info != nullptr && (attribute_field(*info, IB_PORT_CAPMASK_F) & kHasSlMapping) == 0;
    }

    // For packets that leave by `out`, over the cable of `channel`.
    Sl2VlMap read_sl2vl_map(unsigned modifier, CableEnd out, ChannelId channel) {
        const Reply reply = smp_.get(target_, IB_ATTR_SLVL_TABLE, modifier);
        if (reply.kind == Answer::Refused && lacks_sl_mapping()) return {};
        if (reply.kind != Answer::Given) throw NoAnswer{"SL2VL table", reply.kind};
        Sl2VlMap map;
        for (std::uint8_t sl = 0; sl < kSlCount; ++sl)
            map.set(Sl{sl}, static_cast<Vl>(reply.data[sl / 2] >> (sl % 2 == 0 ? 4 : 0) & 15));
        const Attribute* info = discovery_.port_info(out.node, out.port);
        return review_.as_it_works(map,
                                   info != nullptr ? vls_of_code(attribute_field(*info, IB_PORT_OPER_VLS_F))
                                                   : fabric_.cable_of(channel).vls,
                                   out);
    }

    void read_switch_sl2vl(SwitchId at) {
        for (const Channel& out : fabric_.ports(at)) {
            if (out.cable == kNone) continue;
            const ChannelId id = fabric_.channel_id(at, out.port);
            for (const Channel& in : fabric_.ports(at)) {
                if (in.cable == kNone && in.port != Port{0}) continue;
                tables_.sl2vl.set_turn(in.port, id,
                                       read_sl2vl_map(raw(in.port) << 8 | raw(out.port),
                                                      {fabric_.switches()[at].node, out.port}, id));
            }
        }
    }

    // A table of up to 64 entries takes two blocks.
    std::vector<ArbitrationEntry> read_arbitration_table(Port port, unsigned first_block,
                                                         unsigned capacity) const {
        std::vector<ArbitrationEntry> entries;
        for (unsigned block = first_block; block < first_block + 2 && entries.size() < capacity; ++block) {
            const Attribute data =
                query("VL arbitration table", IB_ATTR_VL_ARBITRATION, block << 16 | raw(port));
            for (std::size_t at = 0; at < data.size() && entries.size() < capacity; at += 2) {
                entries.push_back({static_cast<Vl>(data[at] & 15), data[at + 1]});
            }
        }
        return entries;
    }

    PortArbitration read_arbitration(CableEnd end) const {
        const Attribute* info = discovery_.port_info(end.node, end.port);
        // A port that can have only one VL has no table, whatever sizes it states.
        if (info == nullptr || vls_of_code(attribute_field(*info, IB_PORT_VL_CAP_F)) == 1) return {};
        return {.high = read_arbitration_table(end.port, 3,
                                               attribute_field(*info, IB_PORT_VL_ARBITRATION_HIGH_CAP_F)),
                .low = read_arbitration_table(end.port, 1,
                                              attribute_field(*info, IB_PORT_VL_ARBITRATION_LOW_CAP_F)),
                .high_limit = static_cast<std::uint8_t>(attribute_field(*info, IB_PORT_VL_HIGH_LIMIT_F))};
    }

    void read_switch_arbitration(SwitchId at) {
        for (const Channel& out : fabric_.ports(at)) {
            if (out.cable == kNone) continue;
            tables_.arbitration.by_channel[fabric_.channel_id(at, out.port)] =
                read_arbitration({fabric_.switches()[at].node, out.port});
        }
    }

    const Discovery& discovery_;
    SmpPort smp_;
    Snapshot& snapshot_;
    const Fabric& fabric_;
    Tables& tables_;
    bool with_vl_tables_;
    std::shared_ptr<Partitions> partitions_ = std::make_shared<Partitions>(fabric_);
    Sl2VlReview review_;
    bool has_met_silence_ = false;

    EndpointId asked_ = kNone;
    Target target_;
    bool is_silent_ = false;
    Attribute switch_info_{};
};

Snapshot take_snapshot(const SnapshotOptions& options) {
    const Discovery discovery(options);
    Snapshot snapshot;
    snapshot.fabric = Fabric(discovery.plan(snapshot.warnings));
    TableQueries queries(options, discovery, snapshot);
    const std::size_t count = snapshot.fabric.switches().size();
    for (SwitchId at{0}; at < count; ++at) {
        if (options.progress) options.progress(at, count);
        queries.read_switch(at);
    }
    if (options.progress) options.progress(count, count);
    queries.finish(options.keys);
    return snapshot;
}

struct LiveSubnet::Parts {
    explicit Parts(const SnapshotOptions& options) : discovery(options) {
        snapshot.fabric = Fabric(discovery.plan(snapshot.warnings));
        queries = std::make_unique<TableQueries>(options, discovery, snapshot);
    }

    Discovery discovery;
    Snapshot snapshot;
    std::unique_ptr<TableQueries> queries;
};

LiveSubnet::LiveSubnet(const SnapshotOptions& options) : parts_(std::make_unique<Parts>(options)) {}
LiveSubnet::~LiveSubnet() = default;

const Fabric& LiveSubnet::fabric() const {
    return parts_->snapshot.fabric;
}

const ForwardingTables& LiveSubnet::unicast() const {
    return parts_->snapshot.tables.unicast;
}

void LiveSubnet::read_unicast(SwitchId at) {
    std::vector<Silence>& silences = parts_->snapshot.silences;
    silences.clear();
    parts_->queries->read_only_unicast(at);
    if (!silences.empty()) throw Error("{}; if that lasts, check the switch", silences.front().message);
}

}  // namespace ibweave
