#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "fabric/ids.h"

namespace ibweave {

// Union-find. A set is named by its lowest member, so names follow GUID order.
template <class Member>
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parent_(count) {
        std::iota(parent_.begin(), parent_.end(), Member{0});
    }

    Member find(Member member) {
        while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
        return member;
    }

    // False if they were in one set already.
    bool join(Member a, Member b) {
        a = find(a);
        b = find(b);
        parent_[std::max(a, b)] = std::min(a, b);
        return a != b;
    }

private:
    std::vector<Member> parent_;
};

using SwitchSets = DisjointSets<SwitchId>;

}  // namespace ibweave
