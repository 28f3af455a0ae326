#include "sim/ranks/matching.h"

namespace ibweave::sim {

std::array<Matching::Envelope, 4> Matching::patterns_of(const Envelope& message) {
    const auto [receiver, source, tag] = message;
    return {{message, {receiver, kAny, tag}, {receiver, source, kAny}, {receiver, kAny, kAny}}};
}

std::uint32_t Matching::post(const Step& receive, std::uint32_t number) {
    const Envelope wanted{receive.rank, receive.peer, receive.tag};
    const auto oldest = unexpected_.lower_bound({wanted, 0});
    if (oldest == unexpected_.end() || oldest->first.first != wanted) {
        posted_[{wanted, age_++}] = number;
        return kNone;
    }
    const Unexpected message = oldest->second;
    const std::uint64_t age = oldest->first.second;
    for (const Envelope& pattern : patterns_of(message.envelope)) unexpected_.erase({pattern, age});
    return message.number;
}

std::uint32_t Matching::arrive(const Step& send, std::uint32_t number) {
    const Envelope envelope{send.peer, send.rank, send.tag};
    auto oldest = posted_.end();
    for (const Envelope& pattern : patterns_of(envelope)) {
        const auto found = posted_.lower_bound({pattern, 0});
        if (found == posted_.end() || found->first.first != pattern) continue;
        if (oldest == posted_.end() || found->first.second < oldest->first.second) oldest = found;
    }
    if (oldest != posted_.end()) return posted_.extract(oldest).mapped();
    for (const Envelope& pattern : patterns_of(envelope)) unexpected_[{pattern, age_}] = {number, envelope};
    ++age_;
    return kNone;
}

}  // namespace ibweave::sim
