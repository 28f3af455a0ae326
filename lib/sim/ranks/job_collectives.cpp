#include "sim/ranks/job_collectives.h"

namespace ibweave::sim {
namespace {

void renumber(std::span<Step> steps, std::uint32_t offset) {
    for (Step& step : steps) {
        step.rank += offset;
        if (step.peer != kAny) step.peer += offset;
    }
}

}  // namespace

JobCollectives::JobCollectives(const std::vector<Job>& jobs, const Collective& collective,
                               std::uint64_t bytes)
    : bytes_(bytes) {
    for (const Job& job : jobs) {
        const std::vector<Rail> rails = job.rails();
        for (const Rail& rail : rails) {
            const std::uint32_t first_rank = part_of_.size();
            part_of_.resize(first_rank + rail.size(), parts_.size());
            parts_.push_back({collective.make(rail.size(), (bytes + rails.size() - 1) / rails.size()),
                              first_rank, bus_factors_.size()});
            std::vector<std::vector<EndpointId>> ranks;
            for (const EndpointId adapter : rail) ranks.push_back({adapter});
            places_.add_group(ranks);
        }
        bus_factors_.push_back(collective.bus_factor(static_cast<double>(job.servers.size())));
    }
}

void JobCollectives::begin(Steps& ready) {
    for (const Part& part : parts_) {
        const std::size_t known = ready.size();
        part.schedule->begin(ready);
        renumber(std::span(ready).subspan(known), part.first_rank);
    }
}

void JobCollectives::pass(void (Schedule::*call)(const Step&, Steps&), Step step, Steps& ready) {
    const Part& part = parts_[part_of_[step.rank]];
    const std::size_t known = ready.size();
    renumber({&step, 1}, -part.first_rank);
    (*part.schedule.*call)(step, ready);
    renumber(std::span(ready).subspan(known), part.first_rank);
}

double JobCollectives::message_count() const {
    double count = 0;
    for (const Part& part : parts_) count += part.schedule->message_count();
    return count;
}

double JobCollectives::byte_count() const {
    double count = 0;
    for (const Part& part : parts_) count += part.schedule->byte_count();
    return count;
}

std::vector<std::optional<JobTime>> JobCollectives::times(const RanksResult& result) const {
    std::vector<double> end_ns(bus_factors_.size());
    std::vector<bool> is_waiting(end_ns.size());
    for (std::size_t rank = 0; rank < part_of_.size(); ++rank) {
        const std::size_t job = parts_[part_of_[rank]].job;
        end_ns[job] = std::max(end_ns[job], result.rank_end_ns[rank]);
        if (result.is_waiting[rank]) is_waiting[job] = true;
    }
    std::vector<std::optional<JobTime>> times(end_ns.size());
    for (std::size_t job = 0; job < times.size(); ++job) {
        const double bandwidth = bytes_ / end_ns[job];
        if (!is_waiting[job]) times[job] = {end_ns[job] / 1000, bandwidth, bandwidth * bus_factors_[job]};
    }
    return times;
}

}  // namespace ibweave::sim
