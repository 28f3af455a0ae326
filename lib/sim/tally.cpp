#include "sim/tally.h"

#include <fmt/core.h>

#include <map>

#include "analysis/verify/path.h"
#include "fabric/names.h"

namespace ibweave::sim {
namespace {

constexpr std::size_t kLossesKept = 5;

}  // namespace

void Tally::note_delivery(std::uint32_t stream, Tick left_host, Tick arrival) {
    ++counts_.delivered;
    if (arrival < scenario_.warmup_end() || arrival >= scenario_.end()) return;
    ++measured_packets_[stream];
    all_latency_.add(arrival - left_host);
    (scenario_.traffic.streams[stream].hot ? hot_latency_ : victim_latency_).add(arrival - left_host);
}

void Tally::note_loss(const Loss& loss) {
    ++counts_.lost;
    const auto is_alike = [&](const Loss& known) {
        return known.destination == loss.destination || (loss.out != kNone && known.out == loss.out);
    };
    if (first_losses_.size() < kLossesKept &&
        std::none_of(first_losses_.begin(), first_losses_.end(), is_alike)) {
        first_losses_.push_back(loss);
    }
}

std::string Tally::explain(const Loss& loss) const {
    const Fabric& fabric = scenario_.fabric;
    if (loss.dead_vl) {
        return fmt::format(
            "{} puts SL {} on VL {}, which the link lacks or its arbitration never serves",
            loss.out == kNone ? endpoint_name(fabric, loss.source) : port_name(fabric, loss.out),
            raw(loss.sl), raw(*loss.dead_vl));
    }
    const ForwardingTables& routes = scenario_.tables.unicast;
    return path_problem(fabric, routes, follow_path(fabric, routes, loss.source, loss.destination),
                        loss.destination);
}

double Tally::stream_gbps(std::uint32_t stream) const {
    const double bits = 8.0 * scenario_.options.packet_bytes * measured_packets_[stream];
    return bits / (scenario_.microseconds(scenario_.measured_ticks()) * 1000);
}

Delivery Tally::delivery(Senders senders, const LatencyHistogram& latency) const {
    std::map<EndpointId, double> gbps_by_host;
    for (std::uint32_t id = 0; id < measured_packets_.size(); ++id) {
        const Stream& stream = scenario_.traffic.streams[id];
        if (senders == Senders::All || stream.hot == (senders == Senders::Hot)) {
            gbps_by_host[stream.source] += stream_gbps(id);
        }
    }
    if (gbps_by_host.empty()) return {};
    Delivery sum{.senders = gbps_by_host.size(), .slowest = 1};
    double capacity = 0;
    for (const auto& [host, gbps] : gbps_by_host) {
        const double link_gbps = scenario_.fabric.cable_of(scenario_.channel_to(host)).rate.gbps();
        sum.gbps += gbps;
        sum.slowest = std::min(sum.slowest, gbps / link_gbps);
        capacity += link_gbps;
    }
    sum.throughput = sum.gbps / capacity;
    const auto percentile = [&](double share) { return scenario_.microseconds(latency.percentile(share)); };
    sum.latency = {percentile(0.5), percentile(0.9), percentile(0.99), percentile(0.999),
                   scenario_.microseconds(latency.highest())};
    return sum;
}

SimResult Tally::result() const {
    SimResult result;
    result.all = delivery(Senders::All, all_latency_);
    result.victims = delivery(Senders::Victims, victim_latency_);
    result.hot = delivery(Senders::Hot, hot_latency_);
    for (std::uint32_t id = 0; id < measured_packets_.size(); ++id)
        result.stream_gbps.push_back(stream_gbps(id));
    result.packets = counts_;
    for (const Loss& loss : first_losses_) result.losses.push_back(explain(loss));
    return result;
}

}  // namespace ibweave::sim
