#include "sim/ranks/collectives.h"

#include <algorithm>
#include <bit>

#include "sim/ranks/double_tree.h"
#include "sim/registry.h"

namespace ibweave::sim {
namespace {

std::uint64_t part_of(std::uint64_t bytes, std::uint32_t ranks) {
    return (bytes + ranks - 1) / ranks;
}

struct Shift {
    std::uint32_t rank, ranks, distance;
};

// The rank sends that far round the ranks, and receives from as far back.
void add_exchange(Shift shift, std::uint64_t bytes, std::uint32_t tag, Steps& ready) {
    const auto [rank, ranks, distance] = shift;
    ready.push_back({Step::Kind::Receive, rank, (rank + ranks - distance) % ranks, bytes, tag});
    ready.push_back({Step::Kind::Send, rank, (rank + distance) % ranks, bytes, tag});
}

// In each step every rank passes one part to the next, once it has received the part before.
template <unsigned kLaps>
class Ring final : public Schedule {
public:
    Ring(std::uint32_t ranks, std::uint64_t bytes)
        : ranks_(ranks), part_(part_of(bytes, ranks)), steps_(kLaps * (ranks - 1)) {}

    void begin(Steps& ready) override {
        for (std::uint32_t rank = 0; rank < ranks_; ++rank) add_exchange({rank, ranks_, 1}, part_, 0, ready);
    }
    void note_end(const Step& step, Steps& ready) override {
        if (step.kind == Step::Kind::Receive && step.tag + 1 < steps_)
            add_exchange({step.rank, ranks_, 1}, part_, step.tag + 1, ready);
    }
    double message_count() const override { return static_cast<double>(ranks_) * steps_; }
    double byte_count() const override { return message_count() * part_; }

private:
    std::uint32_t ranks_;
    std::uint64_t part_;
    std::uint32_t steps_;
};

// Each rank has a few exchanges under way, as NCCL has on its channels, and starts another when a send and a
// receive have ended.
class AllToAll final : public Schedule {
public:
    // The triangular numbers meet every remainder of a power of two once.
    AllToAll(std::uint32_t ranks, std::uint64_t bytes) : part_(part_of(bytes, ranks)), progress_(ranks) {
        for (std::uint32_t step = 1, span = std::bit_ceil(ranks), distance = 0; step < span; ++step) {
            distance = (distance + step) % span;
            if (distance < ranks) distances_.push_back(distance);
        }
    }

    void begin(Steps& ready) override {
        for (std::uint32_t rank = 0; rank < progress_.size(); ++rank) go_on(rank, ready);
    }
    void note_end(const Step& step, Steps& ready) override {
        ++(step.kind == Step::Kind::Send ? progress_[step.rank].sent : progress_[step.rank].received);
        go_on(step.rank, ready);
    }
    double message_count() const override {
        return static_cast<double>(progress_.size()) * distances_.size();
    }
    double byte_count() const override { return message_count() * part_; }

private:
    struct Progress {
        std::uint32_t started = 0, sent = 0, received = 0;
    };

    void go_on(std::uint32_t rank, Steps& ready) {
        constexpr std::uint32_t kUnderWay = 16;
        Progress& own = progress_[rank];
        for (; own.started < distances_.size() && own.started < std::min(own.sent, own.received) + kUnderWay;
             ++own.started)
            add_exchange({rank, static_cast<std::uint32_t>(progress_.size()), distances_[own.started]}, part_,
                         own.started, ready);
    }

    std::uint64_t part_;
    std::vector<std::uint32_t> distances_;
    std::vector<Progress> progress_;  // by rank
};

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

// From rank 0 along the ring. Each rank passes a chunk on as soon as it has it.
class Broadcast final : public Schedule {
public:
    Broadcast(std::uint32_t ranks, std::uint64_t bytes)
        : ranks_(ranks),
          chunks_(std::clamp<std::uint64_t>(bytes / kLeastChunkBytes, 1, kMostChunks)),
          chunk_(part_of(bytes, chunks_)) {}

    void begin(Steps& ready) override {
        for (std::uint32_t chunk = 0; chunk < chunks_; ++chunk)
            ready.push_back({Step::Kind::Send, 0, 1, chunk_, chunk});
        for (std::uint32_t rank = 1; rank < ranks_; ++rank)
            ready.push_back({Step::Kind::Receive, rank, rank - 1, chunk_, 0});
    }
    void note_end(const Step& step, Steps& ready) override {
        if (step.kind != Step::Kind::Receive) return;
        if (step.rank + 1 < ranks_)
            ready.push_back({Step::Kind::Send, step.rank, step.rank + 1, chunk_, step.tag});
        if (step.tag + 1 < chunks_)
            ready.push_back({Step::Kind::Receive, step.rank, step.rank - 1, chunk_, step.tag + 1});
    }
    double message_count() const override { return static_cast<double>(ranks_ - 1) * chunks_; }
    double byte_count() const override { return message_count() * chunk_; }

private:
    // Ours. More chunks fill the pipeline sooner, and smaller ones cost more overhead.
    static constexpr std::uint64_t kLeastChunkBytes = 64 << 10, kMostChunks = 1024;

    std::uint32_t ranks_, chunks_;
    std::uint64_t chunk_;
};

// A rank's own part does not travel.
template <unsigned kPasses>
double others_parts(double ranks) {
    return kPasses * (1 - 1 / ranks);
}

template <class Kind>
std::unique_ptr<Schedule> make_schedule(std::uint32_t ranks, std::uint64_t bytes) {
    return std::make_unique<Kind>(ranks, bytes);
}

constexpr Collective kCollectives[]{
    {"allreduce", make_schedule<Ring<2>>, others_parts<2>},
    {"allreduce-tree", make_schedule<DoubleTree>, others_parts<2>},
    {"allgather", make_schedule<Ring<1>>, others_parts<1>},
    {"reducescatter", make_schedule<Ring<1>>, others_parts<1>},
    {"alltoall", make_schedule<AllToAll>, others_parts<1>},
    {"gather", make_schedule<Gather>, others_parts<1>},
    {"broadcast", make_schedule<Broadcast>, [](double) { return 1.0; }},
};

}  // namespace

std::vector<std::string> collective_names() {
    return names_in<Collective>(kCollectives);
}

const Collective& collective_named(std::string_view name) {
    return entry_named<Collective>(kCollectives, name);
}

}  // namespace ibweave::sim
