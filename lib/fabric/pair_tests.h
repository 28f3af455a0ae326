// Tests of the bandwidth from one adapter to another, as ib_write_bw makes them.
#pragma once

#include <utility>
#include <vector>

#include "fabric/ids.h"

namespace ibweave {

// Between the first LIDs of two hosts.
struct PairTest {
    EndpointId source = kNone;
    EndpointId destination = kNone;
    bool operator==(const PairTest&) const = default;
    bool operator<(const PairTest& other) const {
        return std::pair(source, destination) < std::pair(other.source, other.destination);
    }
};

// The tests of a round can run at once, since they share no channel.
using TestRound = std::vector<PairTest>;
using TestPlan = std::vector<TestRound>;

struct PairResult {
    PairTest test;
    double gbps = 0;
};

}  // namespace ibweave
