// A corner is one switch, or is found by traffic. All hosts send to a few sample switches, over all shortest
// ways. A channel that is busy for most samples may lie on the way out of a corner, and the least cut behind
// it is then that corner's border. Pressure is counted in hosts for each cable of the fastest rate.
#include "demand/bottlenecks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/counts.h"
#include "fabric/names.h"
#include "graph/search.h"

namespace ibweave {
namespace {

constexpr std::size_t kSamples = 9;
// How much tighter than the rest a corner is. One lost cable of four is damage that balancing handles, and
// one of three makes a corner.
constexpr double kLeastGap = 1.4;
constexpr double kMostAside = 0.3;
// Up to this, the channel of a single switch explains the pressure.
constexpr double kAboveSingle = 1.25;
// Each cut takes some passes over the links.
constexpr std::size_t kEffort = 2'000'000, kMostFalseLeads = 12;

class CornerSearch {
public:
    explicit CornerSearch(const SwitchGraph& graph)
        : graph_(graph), capacity_(graph.channel_count()), hosts_(graph.size()) {
        const double fastest = graph.fastest_gbps();
        for (const Link& link : graph.all_links())
            capacity_[link.channel] = graph.fabric().cable_of(link.channel).rate.gbps() / fastest;
        std::vector<unsigned> by_component(graph.fabric().component_count());
        for (SwitchId at{0}; at < graph.size(); ++at) by_component[graph.component(at)] += graph.hosts(at);
        const auto main = std::ranges::max_element(by_component);
        for (SwitchId at{0}; at < graph.size(); ++at)
            hosts_[at] = graph.component(at) == main - by_component.begin() ? graph.hosts(at) : 0;
        left_ = all_ = *main;
        std::vector<SwitchId> hosted;
        for (SwitchId at{0}; at < graph.size(); ++at) {
            if (hosts_[at] > 0) hosted.push_back(at);
        }
        height_ = hops_from(graph, hosted);
        take_samples();
    }

    std::vector<Bottleneck> run() {
        std::vector<Bottleneck> cuts;
        std::size_t accepted = 0;
        unsigned level = 0;
        for (double first_load = 0; cuts.size() * graph_.link_count() <= kEffort;) {
            const double usual = usual_pressure();
            Bottleneck cut = tightest_cut(usual);
            const double pressure = pressure_of(cut);
            if (first_load >= kLeastGap * std::max(pressure, usual) * left_) {
                accepted = cuts.size();
                first_load = 0;
                ++level;
            }
            if (pressure < kLeastGap * usual || all_ - left_ + cut.hosts > kMostAside * all_) break;
            first_load = std::max(first_load, pressure * left_);
            left_ -= cut.hosts;
            for (const SwitchId at : cut.behind) hosts_[at] = 0;
            cut.level = level;
            cuts.push_back(std::move(cut));
        }
        cuts.resize(accepted);
        return cuts;
    }

private:
    struct Sample {
        std::vector<unsigned> hops;
        std::vector<SwitchId> outwards;
        std::vector<float> pressure{};  // by channel
    };

    void take_samples() {
        double passed = 0;
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            const auto place = [&] { return std::lround(passed * kSamples / all_); };
            const long before = place();
            passed += hosts_[at];
            if (place() == before) continue;
            Sample& sample = samples_.emplace_back(Sample{std::vector<unsigned>(graph_.size(), kNone), {at}});
            sample.hops[at] = 0;
            breadth_first(graph_, sample.outwards, [&](SwitchId from, SwitchId to) {
                if (sample.hops[to] != kNone) return Meeting::Pass;
                sample.hops[to] = sample.hops[from] + 1;
                return Meeting::Enter;
            });
        }
    }

    void spread(Sample& sample) const {
        sample.pressure.assign(graph_.channel_count(), 0);
        std::vector<double> flow(hosts_.begin(), hosts_.end());
        for (std::size_t rank = sample.outwards.size(); rank-- > 1;) {
            const SwitchId at = sample.outwards[rank];
            if (flow[at] == 0) continue;
            const auto is_nearer = [&](const Link& link) { return sample.hops[link.to] < sample.hops[at]; };
            double capacity = 0;
            for (const Link& link : graph_.links(at)) capacity += is_nearer(link) * capacity_[link.channel];
            const double pressure = flow[at] / capacity;
            for (const Link& link : graph_.links(at)) {
                if (!is_nearer(link)) continue;
                sample.pressure[link.channel] = static_cast<float>(pressure);
                flow[link.to] += pressure * capacity_[link.channel];
            }
        }
    }

    double pressure_on(double hosts, double capacity) const { return hosts * (1 - hosts / left_) / capacity; }

    double pressure_of(const Bottleneck& cut) const {
        double capacity = 0;
        for (const ChannelId exit : cut.exits) capacity += capacity_[exit];
        return pressure_on(cut.hosts, capacity);
    }

    // Those with hosts, the tightest first.
    std::vector<std::pair<double, SwitchId>> switches_by_pressure() const {
        std::vector<std::pair<double, SwitchId>> switches;
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            if (hosts_[at] == 0) continue;
            double capacity = 0;
            for (const Link& link : graph_.links(at)) capacity += capacity_[link.channel];
            switches.emplace_back(pressure_on(hosts_[at], capacity), at);
        }
        std::ranges::sort(switches, std::greater());
        return switches;
    }

    // The mean on the busiest tier of cables, as a tree has them, that more hosts use than a corner has.
    double pressure_on_tiers() const {
        struct Tier {
            double flow = 0, capacity = 0;
        };
        std::vector<Tier> tiers(graph_.size());
        for (const Link& link : graph_.all_links()) {
            if (height_[link.to] == kNone) continue;
            Tier& tier = tiers[std::max(height_[link.to], height_[graph_.origin(link)])];
            tier.capacity += capacity_[link.channel];
            for (const Sample& sample : samples_)
                tier.flow += sample.pressure[link.channel] * capacity_[link.channel] / samples_.size();
        }
        double highest = 0;
        for (const auto& [flow, capacity] : tiers) {
            if (flow > 2 * kMostAside * all_) highest = std::max(highest, flow / capacity);
        }
        return highest;
    }

    // What the rest would have, whichever corners were set aside.
    double usual_pressure() {
        for (Sample& sample : samples_) spread(sample);
        double aside = all_ - left_;
        for (const auto& [pressure, at] : switches_by_pressure()) {
            if ((aside += hosts_[at]) > kMostAside * all_) return std::max(pressure, pressure_on_tiers());
        }
        return 0;
    }

    // For most samples. kNone if none is above `least`.
    ChannelId hottest_channel(double least) const {
        ChannelId hottest = kNone;
        std::vector<float> own(samples_.size());
        const auto median = own.begin() + static_cast<std::ptrdiff_t>((own.size() - 1) / 2);
        for (const Link& link : graph_.all_links()) {
            std::ranges::transform(samples_, own.begin(),
                                   [&](const Sample& one) { return one.pressure[link.channel]; });
            const auto is_hotter = [&](double pressure) { return pressure > least; };
            if (std::ranges::count_if(own, is_hotter) < own.end() - median ||
                std::ranges::count(no_exits_, link.channel) > 0)
                continue;
            std::ranges::nth_element(own, median);
            std::tie(hottest, least) = std::pair(link.channel, *median);
        }
        return hottest;
    }

    Bottleneck tightest_cut(double usual) {
        const SwitchId at = switches_by_pressure().front().second;
        Bottleneck single{{at}, {}, hosts_[at]};
        for (const Link& link : graph_.links(at)) single.exits.push_back(link.channel);
        const double least = std::max(kLeastGap * usual, kAboveSingle * pressure_of(single));
        while (no_exits_.size() < kMostFalseLeads) {
            const ChannelId hottest = hottest_channel(least);
            if (hottest == kNone) break;
            if (Bottleneck cut = cut_behind(hottest); pressure_of(cut) > pressure_of(single)) return cut;
            no_exits_.push_back(hottest);
        }
        return single;
    }

    // By switch: the channel by which it reaches one of `ends` over spare capacity, or kNone. An end has its
    // port 0.
    std::vector<ChannelId> ways_to(std::vector<SwitchId> ends, const std::vector<double>& spare) const {
        constexpr double kRounding = 1e-9;
        std::vector<ChannelId> way(graph_.size(), kNone);
        for (const SwitchId end : ends) way[end] = graph_.channel(end, Port{0});
        for (std::size_t head = 0; head < ends.size(); ++head) {
            for (const Link& link : graph_.links(ends[head])) {
                if (way[link.to] != kNone || spare[link.reverse] < kRounding) continue;
                way[link.to] = link.reverse;
                ends.push_back(link.to);
            }
        }
        return way;
    }

    // The least cut between the channel's switch and the samples that it leads to, by augmenting paths.
    Bottleneck cut_behind(ChannelId hot) const {
        const Fabric& fabric = graph_.fabric();
        const SwitchId inside = fabric.channels()[hot].from;
        std::vector<SwitchId> ends;
        for (const Sample& sample : samples_) {
            if (sample.pressure[hot] > 0) ends.push_back(sample.outwards.front());
        }
        std::vector<double> spare = capacity_;
        std::vector<ChannelId> way = ways_to(ends, spare);
        for (; way[inside] != kNone; way = ways_to(ends, spare)) {
            std::vector<ChannelId> path;
            for (SwitchId at = inside; graph_.target(way[at]) != kNone; at = graph_.target(way[at]))
                path.push_back(way[at]);
            const double flow = spare[std::ranges::min(path, {}, [&](ChannelId id) { return spare[id]; })];
            for (const ChannelId id : path) {
                spare[id] -= flow;
                spare[fabric.channels()[id].reverse] += flow;
            }
        }
        Bottleneck cut;
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            if (way[at] != kNone || graph_.component(at) != graph_.component(inside)) continue;
            cut.behind.push_back(at);
            cut.hosts += hosts_[at];
            for (const Link& link : graph_.links(at)) {
                if (way[link.to] != kNone) cut.exits.push_back(link.channel);
            }
        }
        return cut;
    }

    const SwitchGraph& graph_;
    std::vector<double> capacity_;  // by channel
    std::vector<unsigned> hosts_;   // by switch: those of the main part that are not set aside
    double all_ = 0, left_ = 0;
    std::vector<Sample> samples_;
    std::vector<unsigned> height_;     // by switch: the hops to the nearest host
    std::vector<ChannelId> no_exits_;  // busy only for being on the shortest way
};

}  // namespace

std::string Bottleneck::words(const Fabric& fabric) const {
    const std::string first = port_name(fabric, exits.front());
    return fmt::format("{} behind {}", counted(hosts, "host"),
                       exits.size() == 1 ? "the cable at " + first
                                         : fmt::format("{} cables, the first at {}", exits.size(), first));
}

std::vector<Bottleneck> find_bottlenecks(const SwitchGraph& graph) {
    const auto is_joined = [&](EndpointId host) {
        return !graph.links(graph.fabric().endpoints()[host].at).empty();
    };
    // Otherwise the main part may be a single switch.
    const auto joined = static_cast<std::size_t>(std::ranges::count_if(graph.fabric().hosts(), is_joined));
    return 2 * joined > graph.fabric().hosts().size() ? CornerSearch(graph).run() : std::vector<Bottleneck>();
}

std::vector<SwitchId> switches_behind(const std::vector<Bottleneck>& bottlenecks) {
    std::set<SwitchId> all;
    for (const Bottleneck& corner : bottlenecks) all.insert(corner.behind.begin(), corner.behind.end());
    return {all.begin(), all.end()};
}

}  // namespace ibweave
