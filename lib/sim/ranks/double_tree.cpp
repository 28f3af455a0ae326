#include "sim/ranks/double_tree.h"

#include <algorithm>

namespace ibweave::sim {
namespace {

// Ours. More chunks fill the pipeline sooner, and smaller ones cost more overhead.
constexpr std::uint64_t kLeastChunkBytes = 64 << 10, kMostChunks = 64;

}  // namespace

std::uint32_t tree_parent(unsigned tree, std::uint32_t rank, std::uint32_t ranks) {
    if (tree == 1) {
        const bool is_mirrored = ranks % 2 == 0;
        const std::uint32_t parent =
            tree_parent(0, is_mirrored ? ranks - 1 - rank : (rank + ranks - 1) % ranks, ranks);
        return parent == kNone ? kNone : is_mirrored ? ranks - 1 - parent : (parent + 1) % ranks;
    }
    if (rank == 0) return kNone;
    const std::uint32_t lowest_bit = rank & -rank, parent = (rank ^ lowest_bit) | 2 * lowest_bit;
    return parent < ranks ? parent : rank ^ lowest_bit;
}

DoubleTree::DoubleTree(std::uint32_t ranks, std::uint64_t bytes)
    : ranks_(ranks),
      chunks_(std::clamp<std::uint64_t>(bytes / 2 / kLeastChunkBytes, 1, kMostChunks)),
      chunk_bytes_((bytes + 2 * chunks_ - 1) / (2 * chunks_)),
      members_(2 * ranks) {
    for (std::uint32_t id = 0; id < members_.size(); ++id) {
        const std::uint32_t parent = members_[id].parent = tree_parent(id / ranks, id % ranks, ranks);
        if (parent == kNone) continue;
        members_[id - id % ranks + parent].children.push_back(id % ranks);
        members_[id - id % ranks + parent].received.push_back(0);
    }
}

// The tag holds the chunk, the tree and the direction.
Step DoubleTree::step_of(Step::Kind kind, std::uint32_t member, std::uint32_t peer, std::uint32_t chunk,
                         bool is_down) const {
    return {kind, member % ranks_, peer, chunk_bytes_, 4 * chunk + 2 * (member / ranks_) + is_down, member};
}

void DoubleTree::begin(Steps& ready) {
    for (std::uint32_t id = 0; id < members_.size(); ++id) {
        const Member& member = members_[id];
        for (const std::uint32_t child : member.children)
            ready.push_back(step_of(Step::Kind::Receive, id, child, 0, false));
        if (member.parent != kNone) ready.push_back(step_of(Step::Kind::Receive, id, member.parent, 0, true));
        if (member.children.empty()) pass_up(id, ready);
    }
}

void DoubleTree::pass_up(std::uint32_t member, Steps& ready) {
    const std::uint32_t chunk = members_[member].reduced++, parent = members_[member].parent;
    if (parent == kNone) return pass_down(member, chunk, ready);
    ready.push_back(step_of(Step::Kind::Send, member, parent, chunk, false));
}

void DoubleTree::pass_down(std::uint32_t member, std::uint32_t chunk, Steps& ready) const {
    for (const std::uint32_t child : members_[member].children)
        ready.push_back(step_of(Step::Kind::Send, member, child, chunk, true));
}

void DoubleTree::note_end(const Step& step, Steps& ready) {
    Member& member = members_[step.id];
    const std::uint32_t chunk = step.tag / 4;
    const bool is_down = step.tag % 2 == 1, has_next = chunk + 1 < chunks_;
    if (step.kind == Step::Kind::Send) {
        if (member.children.empty() && has_next) pass_up(step.id, ready);
        return;
    }
    if (has_next) ready.push_back(step_of(Step::Kind::Receive, step.id, step.peer, chunk + 1, is_down));
    if (is_down) return pass_down(step.id, chunk, ready);
    ++member.received[std::ranges::find(member.children, step.peer) - member.children.begin()];
    if (std::ranges::min(member.received) > member.reduced) pass_up(step.id, ready);
}

}  // namespace ibweave::sim
