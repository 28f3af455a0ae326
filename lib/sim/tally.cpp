#include "sim/tally.h"

#include <fmt/format.h>

#include <map>

#include "analysis/verify/path.h"
#include "fabric/names.h"

namespace ibweave::sim {
namespace {

constexpr std::size_t kLossesKept = 5;

}  // namespace

Tally::Tally(const Scenario& scenario)
    : scenario_(scenario), measured_bytes_(scenario.traffic.streams.size()), timeline_(scenario) {
    for (const Stream& stream : scenario.traffic.streams) is_hot_.push_back(stream.hot);
}

void Tally::note_delivery(const Packet& packet, Tick arrival) {
    ++counts_.delivered;
    if (watches_order_) check_order(packet);
    if (arrival >= scenario_.end()) return;
    const bool is_hot = is_hot_[packet.stream];
    timeline_.add(packet.stream, is_hot, arrival, packet.bytes);
    if (arrival < scenario_.warmup_end()) return;
    measured_bytes_[packet.stream] += packet.bytes;
    (is_hot ? hot_latency_ : victim_latency_).add(static_cast<std::uint32_t>(arrival - packet.left_host));
}

void Tally::check_order(const Packet& packet) {
    const auto flow = flying_.find(packet.flow.key());
    if (static_cast<std::int32_t>(packet.left_host - flow->second.latest_left) < 0) {
        ++counts_.reordered;
    } else {
        flow->second.latest_left = packet.left_host;
    }
    if (--flow->second.packets == 0) flying_.erase(flow);
}

void Tally::note_loss(const Packet& packet, const Loss& loss) {
    ++counts_.lost;
    const auto is_alike = [&](const std::pair<Packet, Loss>& known) {
        return known.first.flow.destination == packet.flow.destination ||
               (loss.out != kNone && known.second.out == loss.out);
    };
    if (first_losses_.size() < kLossesKept && std::ranges::none_of(first_losses_, is_alike))
        first_losses_.emplace_back(packet, loss);
}

std::string Tally::explain(const Packet& packet, const Loss& loss) const {
    const Fabric& fabric = scenario_.fabric;
    const EndpointId source = fabric.endpoint_of(packet.flow.source);
    if (loss.dead_vl) {
        return fmt::format("{} puts SL {} on VL {}, which the link lacks or its arbitration never serves",
                           loss.out == kNone ? endpoint_name(fabric, source) : port_name(fabric, loss.out),
                           raw(packet.sl), raw(*loss.dead_vl));
    }
    const ForwardingTables& routes = scenario_.tables.unicast;
    const Lid to = packet.flow.destination;
    return path_problem(fabric, routes, follow_path(fabric, routes, source, to), to);
}

Delivery Tally::delivery(Senders senders, const std::vector<double>& stream_gbps,
                         const LatencyHistogram& latency) const {
    std::map<EndpointId, double> gbps_by_host;
    double streams = 0, shares = 0, squares = 0, least_share = 1;
    for (std::uint32_t id = 0; id < stream_gbps.size(); ++id) {
        const Stream& stream = scenario_.traffic.streams[id];
        if (senders != Senders::All && stream.hot != (senders == Senders::Hot)) continue;
        gbps_by_host[stream.source] += stream_gbps[id];
        const double share = stream_gbps[id] / (stream.share * line_gbps(scenario_.fabric, stream.source));
        ++streams;
        least_share = std::min(least_share, share);
        shares += share;
        squares += share * share;
    }
    if (gbps_by_host.empty()) return {};
    Delivery sum{.senders = gbps_by_host.size(), .slowest = 1, .least_share = least_share};
    double capacity = 0;
    for (const auto& [host, gbps] : gbps_by_host) {
        sum.gbps += gbps;
        sum.slowest = std::min(sum.slowest, gbps / line_gbps(scenario_.fabric, host));
        capacity += line_gbps(scenario_.fabric, host);
    }
    sum.throughput = sum.gbps / capacity;
    sum.fairness = squares > 0 ? shares * shares / (streams * squares) : 0;
    sum.latency = latency.tails(scenario_);
    return sum;
}

SimResult Tally::result(Tick end) {
    SimResult result;
    result.warmup_us = scenario_.microseconds(scenario_.warmup_end());
    result.duration_us = scenario_.microseconds(end - scenario_.warmup_end());
    for (const std::uint64_t bytes : measured_bytes_)
        result.stream_gbps.push_back(bytes > 0 ? 8.0 * bytes / (result.duration_us * 1000) : 0);
    result.all = delivery(Senders::All, result.stream_gbps, victim_latency_.joined_with(hot_latency_));
    result.victims = delivery(Senders::Victims, result.stream_gbps, victim_latency_);
    result.hot = delivery(Senders::Hot, result.stream_gbps, hot_latency_);
    result.timeline = timeline_.until(end);
    if (!scenario_.is_scheduled()) result.settled_us = settling_time_us(result.timeline, result.all.gbps);
    if (first_reaction_ != kNever)
        result.reaction_us = scenario_.microseconds(first_reaction_ - first_detection_);
    result.packets = counts_;
    for (const auto& [packet, loss] : first_losses_) result.losses.push_back(explain(packet, loss));
    return result;
}

}  // namespace ibweave::sim
