#include "analysis/metrics/job_bandwidth.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "analysis/metrics/traffic_bound.h"
#include "analysis/verify/spreader.h"
#include "base/median.h"
#include "fabric/slow_cables.h"

namespace ibweave {
namespace {

// Sums of equal shares may come out a little above the whole.
constexpr double kFullButForRounding = 1 + 1e-9;

class ServiceMeter {
public:
    ServiceMeter(const Fabric& fabric, TablesView tables)
        : fabric_(fabric),
          partitions_(tables.partitions),
          spreader_(fabric, tables),
          bound_(fabric),
          is_spread_(tables.groups != nullptr),
          loads_{std::vector<double>(fabric.channels().size()),
                 std::vector<double>(fabric.channels().size())},
          own_(loads_) {
        for (const SlowCable& slow : find_slow_cables(fabric)) due_gbps_[slow.channel] = slow.usual.gbps();
    }

    Service run(const Job& job, JobPattern pattern) {
        for (const Rail& rail : job.rails()) {
            const double gbps = line_gbps(fabric_, rail);
            note_partitions(rail);
            note_slow_adapter(rail);
            for (const EndpointId host : rail) carry({port_of(host), true}, gbps);
            if (pattern == JobPattern::AllToAll) {
                send_all_to_all(rail, gbps);
                continue;
            }
            for (std::size_t i = 0; i < rail.size(); ++i) send(rail[i], rail[(i + 1) % rail.size()], gbps);
        }
        return take_service();
    }

    Service run(const Flow& flow) {
        const double gbps = flow.share * line_gbps(fabric_, flow.source);
        note_partitions({flow.source, flow.destination});
        service_.offered_gbps = gbps;
        carry({port_of(flow.source), true}, gbps);
        send(flow.source, flow.destination, gbps);
        return take_service();
    }

    // Once all have run.
    void settle(Service& service) const {
        const auto weight = [&](Way way) {
            const bool joins_switches = fabric_.channels()[way.port].joins_switches();
            return joins_switches                       ? load_of(way) * kFullButForRounding
                   : load_of(way) > kFullButForRounding ? load_of(way)
                                                        : 0;
        };
        if (service.ways.empty()) return;
        for (std::size_t i = 0; i < service.ways.size(); ++i) service.loads[i].all = load_of(service.ways[i]);
        const Way busiest = std::ranges::max(service.ways, {}, weight);
        if (load_of(busiest) > service.busiest_load) {
            service.busiest = busiest;
            service.busiest_load = load_of(busiest);
        }
        service.bandwidth = service.is_cut                               ? 0
                            : service.busiest_load > kFullButForRounding ? 1 / service.busiest_load
                                                                         : 1;
    }

    double least_peak() const {
        double peak = std::max(bound_.least_peak(), worst_adapter_);
        for (const EndpointId id : fabric_.hosts()) {
            for (const bool is_from_host : {false, true})
                peak = std::max(peak, load_of({port_of(id), is_from_host}));
        }
        return peak > kFullButForRounding ? peak : 1;
    }

    const std::vector<double>& loads() const { return loads_[0]; }

private:
    Service take_service() {
        std::sort(service_.ways.begin(), service_.ways.end());
        for (const Way way : service_.ways)
            service_.loads.push_back({std::exchange(own_[way.is_from_host][way.port], 0) /
                                      fabric_.cable_of(way.port).rate.gbps()});
        return std::exchange(service_, {});
    }

    void note_partitions(const Rail& rail) {
        if (partitions_ != nullptr && !partitions_->all_may_talk(rail))
            service_.is_barred = service_.is_cut = true;
    }

    // The rail keeps the pace of its slowest adapter, so no link shows that one as overloaded.
    void note_slow_adapter(const Rail& rail) {
        std::vector<double> rates;
        for (const EndpointId host : rail) {
            const auto due = due_gbps_.find(port_of(host));
            rates.push_back(due == due_gbps_.end() ? line_gbps(fabric_, host) : due->second);
        }
        const double line_rate = median(std::move(rates));
        service_.offered_gbps += line_rate * static_cast<double>(rail.size());
        for (const EndpointId host : rail) {
            const double load = line_rate / line_gbps(fabric_, host);
            if (load <= std::max(kFullButForRounding, service_.busiest_load)) continue;
            service_.busiest = {port_of(host), true};
            service_.busiest_load = load;
            worst_adapter_ = std::max(worst_adapter_, load);
        }
    }

    ChannelId port_of(EndpointId id) const {
        return fabric_.channel_id(fabric_.endpoints()[id].at, fabric_.endpoints()[id].switch_port);
    }
    double load_of(Way way) const {
        return loads_[way.is_from_host][way.port] / fabric_.cable_of(way.port).rate.gbps();
    }

    void carry(Way way, double gbps) {
        double& own = own_[way.is_from_host][way.port];
        if (own == 0 && gbps > 0) service_.ways.push_back(way);
        own += gbps;
        loads_[way.is_from_host][way.port] += gbps;
    }

    // The hosts of one switch share their routes, so one stands for them.
    void send_all_to_all(const Rail& rail, double gbps) {
        const double each = gbps / static_cast<double>(rail.size() - 1);
        std::map<SwitchId, unsigned> senders;
        for (const EndpointId host : rail) ++senders[fabric_.endpoints()[host].at];
        std::vector<Spreader::Inflow> inflows;
        for (const EndpointId to : rail) {
            inflows.clear();
            for (const auto& [at, count] : senders) {
                const unsigned others = count - (at == fabric_.endpoints()[to].at ? 1 : 0);
                if (others > 0) inflows.push_back({at, each * others});
            }
            deliver(to, inflows, false);
        }
    }

    void send(EndpointId from, EndpointId to, double gbps) {
        const Spreader::Inflow inflow{fabric_.endpoints()[from].at, gbps};
        deliver(to, {&inflow, 1}, !is_spread_);
    }

    void deliver(EndpointId to, std::span<const Spreader::Inflow> inflows, bool is_one_flow) {
        const Endpoint& receiver = fabric_.endpoints()[to];
        for (const Spreader::Inflow& inflow : inflows)
            bound_.add(inflow.at, receiver.at, inflow.amount, is_one_flow);
        if (!spreader_.spread(receiver.lid, inflows)) {
            service_.is_cut = true;
            return;
        }
        for (const auto& [channel, gbps] : spreader_.carried()) carry({channel}, gbps);
    }

    const Fabric& fabric_;
    const Partitions* partitions_;
    Spreader spreader_;
    analysis::TrafficBound bound_;
    bool is_spread_;
    // Out of each channel, and into it from a host: of all so far, and of the present service.
    std::array<std::vector<double>, 2> loads_, own_;
    std::map<ChannelId, double> due_gbps_;  // of slow cables
    double worst_adapter_ = 1;
    Service service_;
};

}  // namespace

double Service::own_load_on(Way way) const {
    const auto found = std::lower_bound(ways.begin(), ways.end(), way);
    return found != ways.end() && *found == way ? loads[found - ways.begin()].own : 0;
}

std::vector<std::size_t> PatternService::sharing(Way way, std::size_t job) const {
    std::vector<std::size_t> others;
    for (std::size_t other = 0; other < jobs.size(); ++other) {
        if (other != job && jobs[other].own_load_on(way) > 0) others.push_back(other);
    }
    std::ranges::stable_sort(others, std::greater(),
                             [&](std::size_t other) { return jobs[other].own_load_on(way); });
    return others;
}

std::vector<std::size_t> slowest_first(const PatternService& ring, const PatternService& all_to_all) {
    std::vector<std::size_t> order(ring.jobs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t job) {
        return std::min(ring.jobs[job].bandwidth, all_to_all.jobs[job].bandwidth);
    });
    return order;
}

PatternService measure_service(const Fabric& fabric, TablesView tables, const Workload& workload,
                               JobPattern pattern) {
    ServiceMeter meter(fabric, tables);
    PatternService result;
    for (const Job& job : workload.jobs) result.jobs.push_back(meter.run(job, pattern));
    for (const Flow& flow : workload.flows) result.flows.push_back(meter.run(flow));
    double offered = 0, carried = 0;
    for (std::vector<Service>* services : {&result.jobs, &result.flows}) {
        for (Service& service : *services) {
            meter.settle(service);
            offered += service.offered_gbps;
            carried += service.offered_gbps * service.bandwidth;
            result.slowest = std::min(result.slowest, service.bandwidth);
        }
    }
    if (offered > 0) result.mean = carried / offered;
    result.bound_on_slowest = 1 / meter.least_peak();
    result.loads = meter.loads();
    return result;
}

}  // namespace ibweave
