// All-reduce over two binary trees, as in NCCL. Each takes half of the data up to its root and down again, in
// chunks that follow each other closely. The inner ranks of one tree are leaves of the other.
#pragma once

#include "sim/ranks/schedule.h"

namespace ibweave::sim {

// kNone for the root. `tree` is 0 or 1.
std::uint32_t tree_parent(unsigned tree, std::uint32_t rank, std::uint32_t ranks);

class DoubleTree final : public Schedule {
public:
    DoubleTree(std::uint32_t ranks, std::uint64_t bytes);

    void begin(Steps& ready) override;
    void note_end(const Step& step, Steps& ready) override;
    double message_count() const override { return 4.0 * (ranks_ - 1) * chunks_; }
    double byte_count() const override { return message_count() * chunk_bytes_; }

private:
    // One rank in one tree. Counts are of chunks.
    struct Member {
        std::uint32_t parent = kNone;
        std::vector<std::uint32_t> children{};
        std::vector<std::uint32_t> received{};  // by child
        std::uint32_t reduced = 0;
    };

    Step step_of(Step::Kind kind, std::uint32_t member, std::uint32_t peer, std::uint32_t chunk,
                 bool is_down) const;
    void pass_up(std::uint32_t member, Steps& ready);
    void pass_down(std::uint32_t member, std::uint32_t chunk, Steps& ready) const;

    std::uint32_t ranks_;
    std::uint32_t chunks_;
    std::uint64_t chunk_bytes_;
    std::vector<Member> members_;  // of the first tree, then of the second
};

}  // namespace ibweave::sim
