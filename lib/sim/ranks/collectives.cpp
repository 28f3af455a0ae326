#include "sim/ranks/collectives.h"

#include <bit>

#include "sim/ranks/double_tree.h"
#include "sim/registry.h"

namespace ibweave::sim {
namespace {

std::uint64_t part_of(std::uint64_t bytes, std::uint32_t ranks) {
    return (bytes + ranks - 1) / ranks;
}

// In each step every rank sends one part some way round the ranks. It goes on once it has received its own.
class Shifts final : public Schedule {
public:
    Shifts(std::uint32_t ranks, std::uint64_t bytes, std::vector<std::uint32_t> distances)
        : ranks_(ranks), part_(part_of(bytes, ranks)), distances_(std::move(distances)) {}

    void begin(Steps& ready) override {
        for (std::uint32_t rank = 0; rank < ranks_; ++rank) exchange(rank, 0, ready);
    }
    void note_end(const Step& step, Steps& ready) override {
        if (step.kind == Step::Kind::Receive && step.tag + 1 < distances_.size())
            exchange(step.rank, step.tag + 1, ready);
    }
    double message_count() const override { return static_cast<double>(ranks_) * distances_.size(); }
    double byte_count() const override { return message_count() * part_; }

private:
    void exchange(std::uint32_t rank, std::uint32_t step, Steps& ready) const {
        ready.push_back(
            {Step::Kind::Receive, rank, (rank + ranks_ - distances_[step]) % ranks_, part_, step});
        ready.push_back({Step::Kind::Send, rank, (rank + distances_[step]) % ranks_, part_, step});
    }

    std::uint32_t ranks_;
    std::uint64_t part_;
    std::vector<std::uint32_t> distances_;
};

template <unsigned kLaps>
std::unique_ptr<Schedule> make_ring(std::uint32_t ranks, std::uint64_t bytes) {
    return std::make_unique<Shifts>(ranks, bytes, std::vector<std::uint32_t>(kLaps * (ranks - 1), 1));
}

// The triangular numbers meet every remainder of a power of two once.
std::unique_ptr<Schedule> make_all_to_all(std::uint32_t ranks, std::uint64_t bytes) {
    std::vector<std::uint32_t> distances;
    for (std::uint32_t step = 1, span = std::bit_ceil(ranks), distance = 0; step < span; ++step) {
        distance = (distance + step) % span;
        if (distance < ranks) distances.push_back(distance);
    }
    return std::make_unique<Shifts>(ranks, bytes, std::move(distances));
}

// All send their part to rank 0 at once: an incast.
class Gather final : public Schedule {
public:
    Gather(std::uint32_t ranks, std::uint64_t bytes) : ranks_(ranks), part_(part_of(bytes, ranks)) {}

    void begin(Steps& ready) override {
        for (std::uint32_t rank = 1; rank < ranks_; ++rank) {
            ready.push_back({Step::Kind::Receive, 0, rank, part_});
            ready.push_back({Step::Kind::Send, rank, 0, part_});
        }
    }
    void note_end(const Step& /*step*/, Steps& /*ready*/) override {}
    double message_count() const override { return ranks_ - 1; }
    double byte_count() const override { return message_count() * part_; }

private:
    std::uint32_t ranks_;
    std::uint64_t part_;
};

template <class Kind>
std::unique_ptr<Schedule> make_schedule(std::uint32_t ranks, std::uint64_t bytes) {
    return std::make_unique<Kind>(ranks, bytes);
}

constexpr Collective kCollectives[]{
    {"allreduce", make_ring<2>, 2}, {"allreduce-tree", make_schedule<DoubleTree>, 2},
    {"allgather", make_ring<1>},    {"reducescatter", make_ring<1>},
    {"alltoall", make_all_to_all},  {"gather", make_schedule<Gather>},
};

}  // namespace

std::vector<std::string> collective_names() {
    return names_in<Collective>(kCollectives);
}

const Collective& collective_named(std::string_view name) {
    return entry_named<Collective>(kCollectives, name);
}

}  // namespace ibweave::sim
