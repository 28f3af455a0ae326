// The routes of all switches to one LID. They form a tree, so one visit to each switch follows them all.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "fabric/forwarding_tables.h"

namespace ibweave::analysis {

// One per thread, reused from LID to LID. It numbers switches in 16 bits, which halves its cache lines.
class RouteTree {
public:
    struct alignas(8) Step {
        ChannelId channel{0};    // that the switch sends by
        std::uint16_t next = 0;  // the switch behind it; one past the last if there is none
        Port enters{};           // and that switch's port
        std::uint8_t spare = 0;  // lets a step be copied as one word
    };

    // Throws Error if the tables were made for another number of switches.
    RouteTree(const Fabric& fabric, const ForwardingTables& tables);

    // `lid` must be a LID of the fabric.
    void follow(Lid lid);

    Lid lid() const { return lid_; }
    const Endpoint& destination() const { return fabric_->endpoints()[fabric_->endpoint_of(lid_)]; }
    // The switches whose packets arrive, by depth, so the destination's is first.
    std::span<const std::uint16_t> arriving() const { return {order_.data(), arriving_count_}; }
    const Step& step(std::uint16_t at) const { return steps_[at]; }
    bool arrives(std::uint16_t at) const { return depths_[at] < kLoops; }
    bool loops(std::uint16_t at) const { return depths_[at] == kLoops; }
    // Switch-to-switch cables on the way, for a switch whose packets arrive.
    unsigned depth(std::uint16_t at) const { return depths_[at]; }
    unsigned greatest_depth() const { return arriving_count_ == 0 ? 0 : depth(arriving().back()); }

private:
    static constexpr std::uint16_t kLoops = 0xFFFC, kDropped = 0xFFFD, kOnTrail = 0xFFFE, kUnknown = 0xFFFF;

    struct Ports {
        ChannelId first{0};
        unsigned count = 0;
    };

    bool read_steps(std::span<const Port> ports);
    void rebuild(bool delivered);
    void sort_by_depth();
    void walk_from(std::uint16_t start);

    const Fabric* fabric_;
    const ForwardingTables* tables_;
    std::vector<Ports> ports_;
    std::vector<Step> steps_by_channel_;
    std::vector<Port> no_entries_;

    Lid lid_ = kNoLid;
    std::vector<Step> steps_;
    std::vector<std::uint16_t> depths_, order_, last_order_, trail_, starts_;
    std::size_t arriving_count_ = 0, lost_count_ = 0;
};

enum class Destinations { Hosts, All };

// Calls visit(tree, worker) once for each LID of those endpoints, from worker_count(threads) threads.
void for_each_tree(const Fabric& fabric, const ForwardingTables& tables, Destinations which, unsigned threads,
                   const std::function<void(const RouteTree&, unsigned)>& visit);

// A pair is split evenly over the destination's LIDs. Counting in parts keeps sums exact, in any order.
inline constexpr unsigned kPartsPerPair = 1U << kMaxLmc;

// By switch: the hosts that have a LID, and so can send and receive.
std::vector<unsigned> addressed_hosts(const Fabric& fabric);

}  // namespace ibweave::analysis
