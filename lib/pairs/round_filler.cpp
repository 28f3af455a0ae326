#include "pairs/round_filler.h"

#include <algorithm>

namespace ibweave::pairs {
namespace {

// For one test: the routes that are compared, the destinations that are tried, and the switches that the
// search for each one's source visits.
constexpr std::size_t kRoutesCompared = 12, kDestinationsTried = 256, kSwitchesVisited = 48;

}  // namespace

RoundFiller::RoundFiller(const TestableRoutes& routes, const std::vector<int>& worth,
                         const std::set<PairTest>& known, Shuffler& random)
    : routes_(routes),
      fabric_(routes.fabric()),
      worth_(worth),
      known_(known),
      random_(random),
      is_taken_(routes.leg_count()) {
    for (const unsigned index : random.permutation(routes.hosts().size()))
        waiting_.push_back(routes.hosts()[index]);
}

std::optional<PairTest> RoundFiller::best_over(Leg leg, CableId avoided) {
    avoided_ = avoided;
    if (!is_free(leg)) return std::nullopt;
    std::optional<PairTest> best;
    int most = 0;
    std::size_t compared = 0, tried = 0;
    const auto try_among = [&](std::span<const EndpointId> destinations, std::size_t enough) {
        const std::size_t first = destinations.empty() ? 0 : random_.below(destinations.size());
        for (std::size_t i = 0; i < destinations.size() && compared < enough; ++i) {
            const EndpointId destination = destinations[(first + i) % destinations.size()];
            if (!is_free(routes_.leg_to(destination))) continue;
            if (++tried > kDestinationsTried && !tests_.empty()) return;
            const Offer found = offer(leg, destination);
            if (found.source == kNone) continue;
            if (compared++ > 0 && found.worth <= most) continue;
            best = {found.source, destination};
            most = found.worth;
        }
    };
    const EndpointId host = routes_.host_of(leg);
    if (routes_.leaves_a_host(leg)) {
        // Its neighbours first, since the ways to all others may be taken.
        try_among(routes_.hosts_at(fabric_.endpoints()[host].at), kRoutesCompared / 2);
        try_among(waiting_, kRoutesCompared);
    } else {
        try_among(host != kNone ? std::span(&host, 1) : routes_.destinations_over(ChannelId(leg)),
                  kRoutesCompared);
    }
    return best;
}

RoundFiller::Offer RoundFiller::offer(Leg leg, EndpointId destination) {
    if (routes_.leaves_a_host(leg)) {
        const EndpointId source = routes_.host_of(leg);
        const std::optional<int> ahead = worth_from(fabric_.endpoints()[source].at, destination);
        return ahead && is_new({source, destination}) ? Offer{source, *ahead} : Offer{};
    }
    const SwitchId at = fabric_.channels()[ChannelId(leg)].from;
    const std::optional<int> ahead = worth_from(at, destination);
    if (!ahead) return {};
    visits_left_ = tests_.empty() ? fabric_.switches().size() : kSwitchesVisited;
    const Offer behind = source_behind(at, destination);
    return {behind.source, behind.worth + *ahead};
}

// Nothing unless the route is free, and arrives.
std::optional<int> RoundFiller::worth_from(SwitchId at, EndpointId destination) const {
    int worth = 0;
    for (unsigned hops = 1; at != kNone && hops < kMaxHops; ++hops) {
        const ChannelId channel = routes_.next(at, destination);
        if (channel == kNone || !is_free(channel)) break;
        worth += worth_[channel];
        if (Leg{channel} == routes_.leg_to(destination)) return worth;
        at = fabric_.channels()[channel].to;
    }
    return std::nullopt;
}

// Back along the destination's tree, by the worthiest channel that has a free host behind it.
RoundFiller::Offer RoundFiller::source_behind(SwitchId at, EndpointId destination) {
    if (visits_left_ == 0) return {};
    --visits_left_;
    Offer own;
    const std::vector<EndpointId>& hosts = routes_.hosts_at(at);
    for (std::size_t i = 0, first = hosts.empty() ? 0 : random_.below(hosts.size()); i < hosts.size(); ++i) {
        const EndpointId host = hosts[(first + i) % hosts.size()];
        const Leg leg = routes_.leg_from(host);
        if ((own.source == kNone || worth_[leg] > own.worth) && is_free(leg) && is_new({host, destination}))
            own = {host, worth_[leg]};
    }
    std::vector<ChannelId> inputs;
    for (const Channel& port : fabric_.ports(at)) {
        if (port.joins_switches() && routes_.next(port.to, destination) == port.reverse &&
            is_free(port.reverse))
            inputs.push_back(port.reverse);
    }
    if (!inputs.empty()) std::ranges::rotate(inputs, inputs.begin() + random_.below(inputs.size()));
    while (!inputs.empty()) {
        const auto worthiest = std::ranges::max_element(inputs, {}, [&](ChannelId id) { return worth_[id]; });
        const ChannelId input = *worthiest;
        inputs.erase(worthiest);
        Offer further = source_behind(fabric_.channels()[input].from, destination);
        if (further.source == kNone) continue;
        further.worth += worth_[input];
        return own.source != kNone && own.worth >= further.worth ? own : further;
    }
    return own;
}

bool RoundFiller::add(PairTest test) {
    const std::vector<Leg> legs = routes_.route(test);
    if (std::ranges::any_of(legs, [&](Leg leg) { return is_taken_[leg]; })) return false;
    for (const Leg leg : legs) is_taken_[leg] = true;
    tests_.push_back(test);
    if (waiting_.size() > 2 * (routes_.hosts().size() - tests_.size()))
        std::erase_if(waiting_, [&](EndpointId host) { return is_taken_[routes_.leg_to(host)]; });
    return true;
}

}  // namespace ibweave::pairs
