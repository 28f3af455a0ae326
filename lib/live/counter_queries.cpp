#include "live/counter_queries.h"

#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <chrono>
#include <memory>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

struct CounterFields {
    MAD_FIELDS narrow, wide;
};

// In the order of Counter.
constexpr std::array<CounterFields, kCounters.size()> kCounterFields{{
    {IB_PC_XMT_BYTES_F, IB_PC_EXT_XMT_BYTES_F},
    {IB_PC_RCV_BYTES_F, IB_PC_EXT_RCV_BYTES_F},
    {IB_PC_XMT_WAIT_F, IB_PC_EXT_XMT_WAIT_F},
    {IB_PC_ERR_SYM_F, IB_PC_EXT_ERR_SYM_F},
    {IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F},
    {IB_PC_LINK_RECOVERS_F, IB_PC_EXT_LINK_RECOVERS_F},
    {IB_PC_ERR_LOCALINTEG_F, IB_PC_EXT_ERR_LOCALINTEG_F},
    {IB_PC_LINK_DOWNED_F, IB_PC_EXT_LINK_DOWNED_F},
    {IB_PC_ERR_PHYSRCV_F, IB_PC_EXT_ERR_PHYSRCV_F},
    {IB_PC_XMT_DISCARDS_F, IB_PC_EXT_XMT_DISCARDS_F},
    {IB_PC_ERR_SWITCH_REL_F, IB_PC_EXT_ERR_SWITCH_REL_F},
}};

// By ClassPortInfo.
struct Abilities {
    bool has_wait = false;
    bool has_wide_data = false;
    bool has_all_wide = false;
    int tick = -1;
};

class CounterQueries {
public:
    explicit CounterQueries(const SnapshotOptions& options) {
        std::string adapter = options.adapter;
        int classes[]{IB_PERFORMANCE_CLASS};
        port_.reset(mad_rpc_open_port(adapter.empty() ? nullptr : adapter.data(), options.port, classes, 1));
        if (!port_)
            throw Error(
                "cannot open the local port for counters; run as root, with the ib_umad module loaded");
        mad_rpc_set_timeout(port_.get(), options.timeout_ms);
        if (umad_port_t local{};
            umad_get_port(adapter.empty() ? nullptr : adapter.data(), options.port, &local) == 0) {
            manager_ = static_cast<Lid>(local.sm_lid);
            umad_release_port(&local);
        }
    }

    std::optional<Abilities> abilities(Lid lid, Port port) {
        constexpr unsigned kWideData = 3U << 9, kWait = 1U << 12, kAllWide = 1U << 1;
        if (lid == kNoLid || !get(lid, port, CLASS_PORT_INFO)) return std::nullopt;
        Abilities found{(field(IB_CPI_CAPMASK_F) & kWait) != 0, (field(IB_CPI_CAPMASK_F) & kWideData) != 0,
                        (field(IB_CPI_CAPMASK2_F) & kAllWide) != 0};
        if (lid == manager_ || tick_tries_left_ == 0) return found;
        const bool has_told = get(lid, port, IB_GSI_PORT_SAMPLES_CONTROL);
        if (has_told) found.tick = static_cast<int>(field(IB_PSC_TICK_F));
        tick_tries_left_ = has_told ? SIZE_MAX : tick_tries_left_ - 1;
        return found;
    }

    bool read(Lid lid, Port port, const Abilities& abilities, PortReadings& readings) {
        if (!get(lid, port, IB_GSI_PORT_COUNTERS)) return false;
        for (const CounterInfo& counter : kCounters) {
            if (counter.id != Counter::XmitWait || abilities.has_wait)
                readings.counters[counter.id] = {field(kCounterFields[raw(counter.id)].narrow),
                                                 Reading::Width::Narrow};
        }
        const bool is_wide = abilities.has_wide_data && get(lid, port, IB_GSI_PORT_COUNTERS_EXT);
        for (const CounterInfo& counter : kCounters) {
            if (is_wide && (abilities.has_all_wide || counter.id <= Counter::RcvData))
                readings.counters[counter.id] = {
                    mad_get_field64(answer_.data(), 0, kCounterFields[raw(counter.id)].wide),
                    Reading::Width::Wide};
        }
        readings.time =
            std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
        if (abilities.tick >= 0) readings.tick = abilities.tick;
        return true;
    }

private:
    bool get(Lid lid, Port port, unsigned attribute) {
        ib_portid_t target{};
        target.lid = raw(lid);
        answer_ = {};
        return pma_query_via(answer_.data(), &target, raw(port), 0, attribute, port_.get()) != nullptr;
    }

    unsigned field(MAD_FIELDS name) { return mad_get_field(answer_.data(), 0, name); }

    std::unique_ptr<ibmad_port, decltype(&mad_rpc_close_port)> port_{nullptr, mad_rpc_close_port};
    std::array<std::uint8_t, IB_MAD_SIZE> answer_{};
    // Where no node tells its Tick, asking each would cost a timeout and a warning.
    std::size_t tick_tries_left_ = 8;
    // It is not asked for its Tick: ibsim hands that query to the subnet manager's process, which it crashes.
    Lid manager_ = kNoLid;
};

}  // namespace

CounterSample query_counters(const SnapshotOptions& options, const Sides& sides,
                             std::vector<Silence>& silences) {
    const Fabric& fabric = sides.fabric();
    ListBy<EndpointId, std::vector<SideId>> ports_of(fabric.endpoints().size());
    for (SideId side{0}; side < sides.size(); ++side) {
        const ChannelId channel = sides.channel(side);
        const EndpointId owner =
            channel != kNone ? fabric.switches()[fabric.channels()[channel].from].self : sides.host(side);
        if (owner != kNone) ports_of[owner].push_back(side);
    }
    CounterQueries queries(options);
    CounterSample sample{.ports = ListBy<SideId, PortReadings>(sides.size())};
    for (EndpointId id{0}; id < ports_of.size(); ++id) {
        if (ports_of[id].empty()) continue;
        const Lid lid = fabric.endpoints()[id].lid;
        const std::optional<Abilities> abilities =
            queries.abilities(lid, sides.end(ports_of[id].front()).port);
        const auto answers = [&](SideId side) {
            return abilities && queries.read(lid, sides.end(side).port, *abilities, sample.ports[side]);
        };
        // Each further question to a silent node would cost timeouts.
        if (!std::ranges::all_of(ports_of[id], answers))
            silences.push_back({id, endpoint_name(fabric, id) +
                                        (lid == kNoLid ? " has no LID at which to ask for its counters"
                                                       : " did not answer when asked for its counters")});
    }
    return sample;
}

}  // namespace ibweave
