// One collective in each of several jobs, all starting at once. A job splits its data evenly over its rails,
// and each rail runs by itself.
#pragma once

#include <optional>

#include "sim/ranks/collectives.h"
#include "sim/ranks/ranks.h"

namespace ibweave::sim {

// As nccl-tests prints them, with a server as one rank. Bandwidths are in GB/s.
struct JobTime {
    double microseconds = 0;
    double algorithm_bandwidth = 0;
    double bus_bandwidth = 0;
};

class JobCollectives final : public Schedule {
public:
    // Each job has a rail.
    JobCollectives(const std::vector<Job>& jobs, const Collective& collective, std::uint64_t bytes);

    void begin(Steps& ready) override;
    void note_start(const Step& step, Steps& ready) override { pass(&Schedule::note_start, step, ready); }
    void note_end(const Step& step, Steps& ready) override { pass(&Schedule::note_end, step, ready); }
    double message_count() const override;
    double byte_count() const override;

    const RankPlaces& places() const { return places_; }
    // By job; nothing for one that did not finish.
    std::vector<std::optional<JobTime>> times(const RanksResult& result) const;

private:
    struct Part {
        std::unique_ptr<Schedule> schedule;
        std::uint32_t first_rank = 0;
        std::size_t job = 0;
    };

    void pass(void (Schedule::*call)(const Step&, Steps&), Step step, Steps& ready);

    std::uint64_t bytes_;
    std::vector<double> bus_factors_;  // by job
    std::vector<Part> parts_;
    std::vector<std::uint32_t> part_of_;  // by rank
    RankPlaces places_;
};

}  // namespace ibweave::sim
