#include "analysis/metrics/job_bandwidth.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/metrics/traffic_bound.h"
#include "analysis/verify/path.h"

namespace ibweave {
namespace {

// Sums of equal shares may come out a little above the whole.
constexpr double kFullButForRounding = 1 + 1e-9;

class ServiceMeter {
public:
    ServiceMeter(const Fabric& fabric, const ForwardingTables& tables)
        : fabric_(fabric),
          tables_(tables),
          bound_(fabric),
          loads_{std::vector<double>(fabric.channels().size()),
                 std::vector<double>(fabric.channels().size())},
          last_user_(fabric.channels().size()) {}

    Service run(const Job& job, JobPattern pattern) {
        begin();
        for (const Rail& rail : job.rails()) {
            const double gbps = line_gbps(fabric_, rail);
            for (const EndpointId host : rail) leave(host, gbps);
            if (pattern == JobPattern::AllToAll) {
                send_all_to_all(rail, gbps);
                continue;
            }
            for (std::size_t i = 0; i < rail.size(); ++i)
                send(rail[i], rail[(i + 1) % rail.size()], gbps, true);
        }
        return std::move(service_);
    }

    Service run(const Flow& flow) {
        begin();
        const double gbps = flow.share * line_gbps(fabric_, flow.source);
        leave(flow.source, gbps);
        send(flow.source, flow.destination, gbps, true);
        return std::move(service_);
    }

    // Once all have run.
    void settle(Service& service) const {
        std::sort(service.ways.begin(), service.ways.end());
        const auto weight = [&](Way way) {
            const bool joins_switches = fabric_.channels()[way.port].joins_switches();
            return joins_switches                       ? load_of(way) * kFullButForRounding
                   : load_of(way) > kFullButForRounding ? load_of(way)
                                                        : 0;
        };
        if (service.ways.empty()) return;
        service.busiest = std::ranges::max(service.ways, {}, weight);
        service.busiest_load = load_of(service.busiest);
        service.bandwidth = service.is_cut                               ? 0
                            : service.busiest_load > kFullButForRounding ? 1 / service.busiest_load
                                                                         : 1;
    }

    double least_peak() const {
        double peak = bound_.least_peak();
        for (const EndpointId id : fabric_.hosts()) {
            for (const bool is_from_host : {false, true})
                peak = std::max(peak, load_of({port_of(id), is_from_host}));
        }
        return peak > kFullButForRounding ? peak : 1;
    }

    const std::vector<double>& loads() const { return loads_[0]; }

private:
    void begin() {
        service_ = {};
        ++user_;
    }

    ChannelId port_of(EndpointId id) const {
        return fabric_.channel_id(fabric_.endpoints()[id].at, fabric_.endpoints()[id].switch_port);
    }
    double load_of(Way way) const {
        return loads_[way.is_from_host][way.port] / fabric_.cable_of(way.port).rate.gbps();
    }

    void leave(EndpointId host, double gbps) {
        service_.offered_gbps += gbps;
        service_.ways.push_back({port_of(host), true});
        loads_[1][port_of(host)] += gbps;
    }

    // The hosts of one switch share their routes, so one stands for them.
    void send_all_to_all(Rail rail, double gbps) {
        const auto switch_of = [&](EndpointId id) { return fabric_.endpoints()[id].at; };
        const double each = gbps / static_cast<double>(rail.size() - 1);
        std::sort(rail.begin(), rail.end());
        std::vector<std::pair<EndpointId, unsigned>> senders;
        for (const EndpointId host : rail) {
            if (senders.empty() || switch_of(senders.back().first) != switch_of(host))
                senders.emplace_back(host, 0);
            ++senders.back().second;
        }
        for (const EndpointId to : rail) {
            for (const auto& [from, count] : senders) {
                const unsigned others = count - (switch_of(from) == switch_of(to) ? 1 : 0);
                if (others > 0) send(from, to, each * others, false);
            }
        }
    }

    void send(EndpointId from, EndpointId to, double gbps, bool is_one_flow) {
        bound_.add(fabric_.endpoints()[from].at, fabric_.endpoints()[to].at, gbps, is_one_flow);
        const PacketPath path = follow_path(fabric_, tables_, from, fabric_.endpoints()[to].lid);
        if (path.end != PathEnd::Arrives) {
            service_.is_cut = true;
            return;
        }
        for (const ChannelId channel : path.channels) {
            loads_[0][channel] += gbps;
            if (std::exchange(last_user_[channel], user_) != user_) service_.ways.push_back({channel});
        }
    }

    const Fabric& fabric_;
    const ForwardingTables& tables_;
    analysis::TrafficBound bound_;
    std::array<std::vector<double>, 2> loads_;  // out of each channel, and into it from a host
    std::vector<std::size_t> last_user_;
    std::size_t user_ = 0;
    Service service_;
};

}  // namespace

std::vector<std::size_t> PatternService::sharing_with(std::size_t job) const {
    std::vector<std::size_t> others;
    for (std::size_t other = 0; other < jobs.size(); ++other) {
        const std::vector<Way>& ways = jobs[other].ways;
        if (other != job && std::binary_search(ways.begin(), ways.end(), jobs[job].busiest))
            others.push_back(other);
    }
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

PatternService measure_service(const Fabric& fabric, const ForwardingTables& tables, const Workload& workload,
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
