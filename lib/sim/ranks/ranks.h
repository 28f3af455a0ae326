// Runs a schedule on hosts with LogGP overheads, and hands its messages to the fabric. The fabric can only
// make a message later than LogGP says, so without contention the times are LogGOPSim's.
#pragma once

#include <queue>
#include <tuple>
#include <unordered_map>

#include "sim/hosts/source.h"
#include "sim/ranks/loggp.h"
#include "sim/ranks/matching.h"
#include "sim/ranks/rank_places.h"

namespace ibweave::sim {

inline constexpr double kMaxScheduledPackets = 2e9;

struct RanksResult {
    double end_ns = 0;
    std::vector<double> rank_end_ns;
    std::vector<bool> is_waiting;  // by rank: a step that was ready has not ended
    std::uint64_t messages = 0;
    Latency completion;  // of a message in the fabric: from when its send starts until all of it has arrived
};

class Ranks final : public Source {
public:
    // All must outlive it. Throws Error on a schedule past the limit.
    Ranks(NetworkState& state, Schedule& schedule, const RankPlaces& places, const LogGp& hosts);

    void produce(const Events& events, std::vector<Ticket>& filled) override;
    bool take(Ticket ticket, Packet& packet) override;
    void note_delivery(const Packet& packet, Tick arrival) override;
    Tick next_work() const override;
    double share_done() const override { return std::min(0.99, bytes_delivered_ / bytes_in_all_); }

    RanksResult result() const;

private:
    using TaskId = std::uint32_t;

    // A step, and for a send its message, which stays until it is matched.
    struct Task {
        Step step;
        double earliest = 0;  // of its start; then of its arrival; then of its receive's end
        double started = 0;
        std::uint64_t unsent = 0, missing = 0;  // bytes
        bool is_arriving = false;
        TaskId next = kNone;
    };
    enum class Action : std::uint8_t { Line, Serve, Inject, End };
    struct Due {
        double ns = 0;
        std::uint64_t order = 0;
        Action action = Action::Line;
        TaskId task = kNone;
        bool operator<(const Due& other) const {
            return std::tie(ns, order) > std::tie(other.ns, other.order);
        }
    };

    void at(double ns, Action action, TaskId task) {
        agenda_.push({std::max(ns, now_ns_), order_++, action, task});
    }
    void issue_ready();
    void join_line(TaskId id);
    void serve(TaskId id);
    static std::uint64_t line_key(const Task& task);
    void match(TaskId send, TaskId receive);
    void end_at(double ns, const Step& step) { at(ns, Action::End, tasks_.add({step})); }
    void inject(TaskId id, std::vector<Ticket>& filled);

    NetworkState& state_;
    Schedule& schedule_;
    const RankPlaces& places_;
    LogGp hosts_;
    double now_ns_ = 0;
    std::priority_queue<Due> agenda_;
    std::uint64_t order_ = 0;
    Pool<Task> tasks_;
    Steps ready_;
    Matching matching_;
    std::unordered_map<std::uint64_t, double> free_at_;         // by CPU, or by direction of a NIC
    std::unordered_map<std::uint64_t, PoolQueue> lines_;        // of the tasks that need the same of those
    std::unordered_map<std::uint64_t, PoolQueue> send_queues_;  // by stream and destination
    std::vector<double> rank_end_ns_;
    std::vector<std::uint32_t> open_steps_;  // by rank
    std::uint64_t messages_ = 0;
    double bytes_delivered_ = 0, bytes_in_all_;
    LatencyHistogram completion_;
};

}  // namespace ibweave::sim
