#include "sim/ranks/ranks.h"

#include <cmath>

#include "base/counts.h"
#include "base/error.h"

namespace ibweave::sim {
namespace {

enum class Unit : std::uint8_t { Cpu, Sending, Receiving };

std::uint64_t unit_key(std::uint32_t rank, Unit unit, unsigned cpu, unsigned nic) {
    return std::uint64_t{rank} << 32 | unsigned{raw(unit)} << 16 | cpu << 8 | nic;
}

std::uint64_t queue_key(std::uint32_t stream, Lid destination) {
    return std::uint64_t{stream} << 16 | raw(destination);
}

double bytes_after_first(const Step& send) {
    return send.size > 0 ? send.size - 1 : 0;
}

}  // namespace

Ranks::Ranks(NetworkState& state, Schedule& schedule, const RankPlaces& places, const LogGp& hosts)
    : state_(state),
      schedule_(schedule),
      places_(places),
      hosts_(hosts),
      rank_end_ns_(places.rank_count()),
      open_steps_(places.rank_count()),
      bytes_in_all_(schedule.byte_count() + 1) {
    const double packets =
        schedule.message_count() + schedule.byte_count() / state.scenario.options.packet_bytes;
    if (packets > kMaxScheduledPackets) {
        throw Error("this would send {} packets, above the limit of {}; take smaller messages or fewer ranks",
                    count_text(std::round(packets)), count_text(kMaxScheduledPackets));
    }
    schedule.begin(ready_);
    issue_ready();
}

Tick Ranks::next_work() const {
    return agenda_.empty() ? kNever
                           : static_cast<Tick>(std::ceil(agenda_.top().ns / state_.scenario.tick_ns()));
}

void Ranks::produce(const Events& /*events*/, std::vector<Ticket>& filled) {
    while (next_work() <= state_.now()) {
        const Due due = agenda_.top();
        agenda_.pop();
        now_ns_ = due.ns;
        switch (due.action) {
            case Action::Line:
                join_line(due.task);
                break;
            case Action::Serve:
                serve(due.task);
                break;
            case Action::Inject:
                inject(due.task, filled);
                break;
            case Action::End: {
                const Step step = tasks_[due.task].step;
                tasks_.remove(due.task);
                --open_steps_[step.rank];
                rank_end_ns_[step.rank] = std::max(rank_end_ns_[step.rank], now_ns_);
                schedule_.note_end(step, ready_);
            }
        }
        issue_ready();
    }
}

// Posting a receive takes no time. It may make more steps ready, which join the list.
void Ranks::issue_ready() {
    for (std::size_t i = 0; i < ready_.size(); ++i) {
        const Step step = ready_[i];
        const TaskId id = tasks_.add({step, now_ns_});
        ++open_steps_[step.rank];
        if (step.kind != Step::Kind::Receive) {
            join_line(id);
            continue;
        }
        schedule_.note_start(step, ready_);
        if (const TaskId send = matching_.post(step, id); send != kNone) match(send, id);
    }
    ready_.clear();
}

// Only the first of a line looks again and again whether its CPU and NIC are free.
void Ranks::join_line(TaskId id) {
    PoolQueue& line = lines_[line_key(tasks_[id])];
    if (line.empty()) at(now_ns_, Action::Serve, id);
    tasks_.push(line, id);
}

std::uint64_t Ranks::line_key(const Task& task) {
    const Step& step = task.step;
    if (task.is_arriving) return unit_key(step.peer, Unit::Receiving, step.cpu, step.nic);
    return unit_key(step.rank, step.kind == Step::Kind::Send ? Unit::Sending : Unit::Cpu, step.cpu, step.nic);
}

// As in LogGOPSim, a message takes the receiver's CPU and NIC of the same numbers as at its sender.
void Ranks::serve(TaskId id) {
    const Task task = tasks_[id];
    const Step& step = task.step;
    const std::uint32_t rank = task.is_arriving ? step.peer : step.rank;
    double no_nic = 0;
    double& cpu_free = free_at_[unit_key(rank, Unit::Cpu, step.cpu, 0)];
    double& nic_free =
        step.kind == Step::Kind::Compute
            ? no_nic
            : free_at_[unit_key(rank, task.is_arriving ? Unit::Receiving : Unit::Sending, 0, step.nic)];
    const double start = std::max({task.earliest, cpu_free, nic_free});
    if (start > now_ns_) return at(start, Action::Serve, id);
    PoolQueue& line = lines_[line_key(task)];
    tasks_.pop(line);
    if (!line.empty()) at(now_ns_, Action::Serve, line.first);

    const double bytes = bytes_after_first(step);
    nic_free = start + hosts_.gap + bytes * hosts_.gap_per_byte;
    if (task.is_arriving) {
        cpu_free = start + hosts_.overhead + bytes * std::max(hosts_.overhead_per_byte, hosts_.gap_per_byte);
        tasks_[id].earliest = cpu_free;
        if (const TaskId receive = matching_.arrive(step, id); receive != kNone) match(id, receive);
    } else if (step.kind == Step::Kind::Compute) {
        cpu_free = start + step.size;
        at(cpu_free, Action::End, id);
    } else {
        cpu_free = start + hosts_.overhead + bytes * hosts_.overhead_per_byte;
        tasks_[id].started = start;
        if (step.size <= hosts_.eager_bytes) end_at(cpu_free, step);
        at(start + hosts_.overhead, Action::Inject, id);
    }
    rank_end_ns_[rank] = std::max(rank_end_ns_[rank], cpu_free);
    if (!task.is_arriving) schedule_.note_start(step, ready_);
}

// The receive ends when the receiver's CPU is done with the message.
void Ranks::match(TaskId send, TaskId receive) {
    at(tasks_[send].earliest, Action::End, receive);
    if (tasks_[send].step.size > hosts_.eager_bytes) return at(now_ns_, Action::End, send);
    tasks_.remove(send);
}

void Ranks::inject(TaskId id, std::vector<Ticket>& filled) {
    const Scenario& scenario = state_.scenario;
    Task& task = tasks_[id];
    task.is_arriving = true;
    task.earliest = now_ns_ + hosts_.latency;
    task.unsent = task.missing = std::max<std::uint64_t>(task.step.size, 1);
    ++messages_;
    const std::uint32_t stream = places_.stream_of(task.step.rank, task.step.nic);
    const Lid from = scenario.lid(scenario.traffic.streams[stream].source);
    const Lid to =
        scenario.lid(scenario.traffic.streams[places_.stream_of(task.step.peer, task.step.nic)].source);
    if (from == to) return at(task.earliest, Action::Line, id);
    PoolQueue& queue = send_queues_[queue_key(stream, to)];
    if (queue.empty()) filled.push_back({stream, to, scenario.path_sl(from, to)});
    tasks_.push(queue, id);
}

bool Ranks::take(Ticket ticket, Packet& packet) {
    const auto queue = send_queues_.find(queue_key(ticket.stream, ticket.destination));
    packet.message = queue->second.first;
    std::uint64_t& unsent = tasks_[packet.message].unsent;
    packet.bytes = std::min<std::uint64_t>(packet.bytes, unsent);
    if ((unsent -= packet.bytes) == 0) tasks_.pop(queue->second);
    if (!queue->second.empty()) return true;
    send_queues_.erase(queue);
    return false;
}

// LogGP counts an arrival from the first byte, so it is dated back by what G gives the others.
void Ranks::note_delivery(const Packet& packet, Tick arrival) {
    Task& task = tasks_[packet.message];
    bytes_delivered_ += packet.bytes;
    if ((task.missing -= packet.bytes) > 0) return;
    const double last_byte_ns = arrival * state_.scenario.tick_ns();
    completion_.add(state_.scenario.ticks(last_byte_ns - task.started));
    task.earliest =
        std::max(task.earliest, last_byte_ns - bytes_after_first(task.step) * hosts_.gap_per_byte);
    at(std::max(task.earliest, last_byte_ns), Action::Line, packet.message);
}

RanksResult Ranks::result() const {
    RanksResult result{
        std::ranges::max(rank_end_ns_), rank_end_ns_, {}, messages_, completion_.tails(state_.scenario)};
    for (const std::uint32_t open : open_steps_) result.is_waiting.push_back(open > 0);
    return result;
}

}  // namespace ibweave::sim
