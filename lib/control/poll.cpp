#include "control/poll.h"

#include <fmt/format.h>

#include "base/counts.h"

namespace ibweave::control {
namespace {

constexpr unsigned kMostDoublings = 6;

}  // namespace

void Patience::note(const Poll& poll, const std::set<PortKey>& present) {
    for (const PortKey& key : present) ++histories_[key].streak;
    for (auto& [key, history] : histories_) {
        if (present.contains(key)) continue;
        history.streak = 0;
        history.advice.clear();
    }
    // The past is forgiven after the longest rest without the need for another.
    std::erase_if(histories_, [&](const auto& entry) {
        const History& history = entry.second;
        return history.streak == 0 &&
               (history.rests == 0 || poll.number > history.rests_until + rest_length(poll, kMostDoublings));
    });
}

bool Patience::is_due(const Poll& poll, const PortKey& key) const {
    const auto found = histories_.find(key);
    return found != histories_.end() && found->second.streak >= poll.options.lasting_polls &&
           poll.number >= found->second.rests_until;
}

void Patience::rest(const Poll& poll, const PortKey& key, std::string advice) {
    History& history = histories_[key];
    history.rests_until = poll.number + rest_length(poll, history.rests++);
    history.advice = std::move(advice);
}

unsigned Patience::rests(const PortKey& key) const {
    return histories_.contains(key) ? histories_.at(key).rests : 0;
}

void Patience::add_advice(std::vector<std::string>& lines) const {
    for (const auto& [key, history] : histories_) {
        if (!history.advice.empty()) lines.push_back(history.advice);
    }
}

std::uint64_t Patience::rest_length(const Poll& poll, unsigned earlier) {
    constexpr std::uint64_t kFirstRest = 4;
    return kFirstRest * poll.options.lasting_polls << std::min(earlier, kMostDoublings);
}

Trial::Trial(const Poll& poll, const std::vector<EndpointId>& hosts, double least_gain_gbps)
    : least_gain_(least_gain_gbps) {
    for (const EndpointId host : hosts) hosts_.push_back(poll.view.sides.key(poll.view.sides.of(host)));
    before_ = gbps(poll);
}

double Trial::gbps(const Poll& poll) const {
    double sum = 0;
    for (const PortKey& host : hosts_) {
        if (const SideId side = poll.view.sides.find(host); side != kNone) sum += poll.view.gbps(side);
    }
    return sum;
}

void Trial::note(const Poll& poll) {
    if (polls_++ > 0) sum_after_ += gbps(poll);
}

std::string Trial::evidence() const {
    return fmt::format("what {} sent went from {:.1f} to {:.1f} Gb/s", counted(hosts_.size(), "host"),
                       before_, after());
}

}  // namespace ibweave::control
