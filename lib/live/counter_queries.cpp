#include "live/counter_queries.h"

#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <chrono>
#include <memory>
#include <thread>

#include "base/error.h"
#include "fabric/names.h"
#include "live/mad_port.h"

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
    {IB_PC_ERR_EXCESS_OVR_F, IB_PC_EXT_ERR_EXCESS_OVR_F},
    {IB_PC_ERR_RCVCONSTR_F, IB_PC_EXT_ERR_RCVCONSTR_F},
    {IB_PC_ERR_XMTCONSTR_F, IB_PC_EXT_ERR_XMTCONSTR_F},
    {IB_PC_VL15_DROPPED_F, IB_PC_EXT_VL15_DROPPED_F},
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
    explicit CounterQueries(const SnapshotOptions& options)
        : port_(open_mad_port(options, MadService::Counters)) {
        const std::string& adapter = options.adapter;
        if (umad_port_t local{};
            umad_get_port(adapter.empty() ? nullptr : adapter.data(), options.port, &local) == 0) {
            manager_ = static_cast<Lid>(local.sm_lid);
            umad_release_port(&local);
        }
    }

    void ask_for_no_tick() { tick_tries_left_ = 0; }

    std::optional<Abilities> abilities(Lid lid, Port port) {
        constexpr unsigned kWideData = 3U << 9, kWait = 1U << 12, kAllWide = 1U << 1;
        if (lid == kNoLid || !get(lid, port, CLASS_PORT_INFO)) return std::nullopt;
        Abilities found{(field(IB_CPI_CAPMASK_F) & kWait) != 0, (field(IB_CPI_CAPMASK_F) & kWideData) != 0,
                        (field(IB_CPI_CAPMASK2_F) & kAllWide) != 0};
        if (lid == manager_ || tick_tries_left_ == 0) return found;
        int status = 0;
        const bool has_told = ask_once(lid, port, IB_GSI_PORT_SAMPLES_CONTROL, status);
        if (has_told) found.tick = static_cast<int>(field(IB_PSC_TICK_F));
        tick_tries_left_ = has_told ? SIZE_MAX : tick_tries_left_ - 1;
        return found;
    }

    enum class Came { Nothing, NarrowOnly, All };
    Came read(Lid lid, Port port, const Abilities& abilities, PortReadings& readings) {
        if (!get(lid, port, IB_GSI_PORT_COUNTERS)) return Came::Nothing;
        for (const CounterInfo& counter : kCounters) {
            if (counter.id != Counter::XmitWait || abilities.has_wait)
                readings.counters[counter.id] = {field(kCounterFields[raw(counter.id)].narrow),
                                                 Reading::Width::Narrow};
        }
        const bool is_wide = abilities.has_wide_data && get(lid, port, IB_GSI_PORT_COUNTERS_EXT);
        for (const CounterInfo& counter : kCounters) {
            if (!is_wide || (!abilities.has_all_wide && counter.id > Counter::RcvData)) continue;
            Reading& held = readings.counters[counter.id];
            const Reading wide{mad_get_field64(answer_.data(), 0, kCounterFields[raw(counter.id)].wide),
                               Reading::Width::Wide};
            held = truer_reading(held, wide);
        }
        readings.time =
            std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
        if (abilities.tick >= 0) readings.tick = abilities.tick;
        return is_wide || !abilities.has_wide_data ? Came::All : Came::NarrowOnly;
    }

private:
    // pma_query_via() does not tell BUSY from silence.
    bool ask_once(Lid lid, Port port, unsigned attribute, int& status) {
        ib_portid_t target{};
        target.lid = raw(lid);
        target.qp = 1;
        target.qkey = IB_DEFAULT_QP1_QKEY;
        ib_rpc_t request{};
        request.mgtclass = IB_PERFORMANCE_CLASS;
        request.method = IB_MAD_METHOD_GET;
        request.attr.id = attribute;
        request.dataoffs = IB_PC_DATA_OFFS;
        request.datasz = IB_PC_DATA_SZ;
        answer_ = {};
        mad_set_field(answer_.data(), 0, IB_PC_PORT_SELECT_F, raw(port));
        const bool has_come =
            mad_rpc(port_.get(), &request, &target, answer_.data(), answer_.data()) != nullptr;
        status = static_cast<int>(request.rstatus);
        return has_come;
    }

    bool get(Lid lid, Port port, unsigned attribute) {
        return ask_patiently([&](int& status) { return ask_once(lid, port, attribute, status); }) ==
               Answer::Given;
    }

    unsigned field(MAD_FIELDS name) { return mad_get_field(answer_.data(), 0, name); }

    std::shared_ptr<ibmad_port> port_;
    std::array<std::uint8_t, IB_MAD_SIZE> answer_{};
    // Where no node tells its Tick, asking each would cost a timeout and a warning.
    std::size_t tick_tries_left_ = 8;
    // It is not asked for its Tick: ibsim hands that query to the subnet manager's process, which it crashes.
    Lid manager_ = kNoLid;
};

// A cable that has failed altogether is in no topology, and has left its errors at such a port.
void read_uncabled_ports(const Fabric& fabric, const Endpoint& self, Abilities abilities,
                         CounterQueries& queries, CounterSample& sample) {
    abilities.has_wide_data = false;
    for (const Channel& channel : fabric.ports(self.at).subspan(1)) {
        if (channel.cable != kNone) continue;
        PortReadings readings;
        if (queries.read(self.lid, channel.port, abilities, readings) == CounterQueries::Came::Nothing)
            return;
        const auto has_errors = [&](const CounterInfo& counter) {
            return counter.kind == CounterKind::OwnError && readings.counters[counter.id].value > 0;
        };
        if (std::ranges::any_of(kCounters, has_errors))
            sample.uncabled[{fabric.switches()[self.at].guid, channel.port}] = readings;
    }
}

std::optional<std::uint64_t> own_errors_at(CounterQueries& queries, const PortAddress& address) {
    const std::optional<Abilities> abilities = queries.abilities(address.lid, address.port);
    PortReadings readings;
    if (!abilities ||
        queries.read(address.lid, address.port, *abilities, readings) == CounterQueries::Came::Nothing)
        return std::nullopt;
    std::uint64_t sum = 0;
    for (const CounterInfo& counter : kCounters) {
        if (counter.kind != CounterKind::OwnError && counter.kind != CounterKind::LinkDown) continue;
        const Reading& reading = readings.counters[counter.id];
        if (reading.width == Reading::Width::Narrow && reading.value + 1 == std::uint64_t{1}
                                                                                << counter.narrow_bits)
            return std::nullopt;
        sum += reading.value;
    }
    return sum;
}

}  // namespace

std::vector<std::optional<std::uint64_t>> new_errors_at(const SnapshotOptions& options,
                                                        const std::vector<PortAddress>& ports,
                                                        std::chrono::seconds pause) {
    CounterQueries queries(options);
    queries.ask_for_no_tick();
    std::vector<std::optional<std::uint64_t>> errors;
    errors.reserve(ports.size());
    for (const PortAddress& address : ports) errors.push_back(own_errors_at(queries, address));
    std::this_thread::sleep_for(pause);
    for (std::size_t i = 0; i < ports.size(); ++i) {
        const std::optional<std::uint64_t> before = errors[i], after = own_errors_at(queries, ports[i]);
        // PerfMgr may have cleared them meanwhile.
        errors[i] =
            before && after ? std::optional(*after - (*after >= *before ? *before : 0)) : std::nullopt;
    }
    return errors;
}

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
            const CounterQueries::Came came =
                queries.read(lid, sides.end(side).port, *abilities, sample.ports[side]);
            if (came == CounterQueries::Came::NarrowOnly)
                silences.push_back({id, cable_end_name(fabric.plan(), sides.end(side)) +
                                            " did not give its 64-bit counters"});
            return came != CounterQueries::Came::Nothing;
        };
        // Each further question to a silent node would cost timeouts.
        if (!abilities || !std::ranges::all_of(ports_of[id], answers)) {
            silences.push_back({id, endpoint_name(fabric, id) +
                                        (lid == kNoLid ? " has no LID at which to ask for its counters"
                                                       : " did not answer when asked for its counters")});
        } else if (fabric.endpoints()[id].kind == EndpointKind::Switch) {
            read_uncabled_ports(fabric, fabric.endpoints()[id], *abilities, queries, sample);
        }
    }
    return sample;
}

}  // namespace ibweave
