#include "manager/delivery.h"

#include <algorithm>
#include <set>

namespace ibweave {

Delivery::Delivery(const std::vector<Packet>& packets, bool tries_one_first)
    : tries_one_first_(tries_one_first) {
    for (const Packet& packet : packets) queues_[packet.to].packets.push_back(packet);
}

const std::vector<Packet>& Delivery::next_round() {
    round_.clear();
    if (rounds_left_ == 0) return round_;
    --rounds_left_;
    std::vector<const Queue*> open;
    for (const auto& [guid, queue] : queues_) {
        if (queue.vain_rounds < kMostVainRounds) open.push_back(&queue);
    }
    for (std::size_t i = 0; !open.empty(); ++i) {
        for (const Queue* queue : open) round_.push_back(queue->packets[i]);
        std::erase_if(
            open, [&](const Queue* queue) { return !gets_all(*queue) || i + 1 == queue->packets.size(); });
    }
    return round_;
}

void Delivery::note(const std::vector<bool>& is_through, const std::vector<Reply>& replies) {
    std::map<Guid, std::vector<bool>> by_switch;
    std::set<Guid> silent;
    for (std::size_t i = 0; i < round_.size(); ++i) {
        by_switch[round_[i].to].push_back(is_through[i]);
        if (replies[i].kind == Reply::Kind::Silent) silent.insert(round_[i].to);
    }
    for (const auto& [guid, results] : by_switch) {
        Queue& queue = queues_.at(guid);
        std::vector<Packet> left;
        for (std::size_t i = 0; i < queue.packets.size(); ++i) {
            if (i >= results.size() || !results[i]) left.push_back(queue.packets[i]);
        }
        const std::size_t through = queue.packets.size() - left.size();
        queue = {std::move(left), silent.contains(guid) ? LastRound::Silent : LastRound::Answered,
                 through > 0 ? 0 : queue.vain_rounds + 1};
        if (queue.packets.empty()) queues_.erase(guid);
    }
}

std::vector<Packet> Delivery::failures() const {
    std::vector<Packet> firsts;
    firsts.reserve(queues_.size());
    for (const auto& [guid, queue] : queues_) firsts.push_back(queue.packets.front());
    return firsts;
}

}  // namespace ibweave
