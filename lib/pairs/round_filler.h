// One round in the making: finds good routes over the legs that no test of it has taken yet.
#pragma once

#include <optional>
#include <set>

#include "base/shuffler.h"
#include "pairs/testable_routes.h"

namespace ibweave::pairs {

class RoundFiller {
public:
    // `worth` says for each leg what a test gains by crossing it. The `known` tests are not offered again.
    // Both may change from call to call.
    RoundFiller(const TestableRoutes& routes, const std::vector<int>& worth, const std::set<PairTest>& known,
                Shuffler& random);

    // The worthiest of a few free routes over that leg, and not over the cable `avoided`. While the round is
    // empty, it finds one if there is any.
    std::optional<PairTest> best_over(Leg leg, CableId avoided = kNone);
    // False if a leg is taken.
    bool add(PairTest test);

    const TestRound& tests() const { return tests_; }

private:
    struct Offer {
        EndpointId source = kNone;
        int worth = 0;
    };

    bool is_free(Leg leg) const { return !is_taken_[leg] && routes_.cable_of(leg) != avoided_; }
    bool is_new(PairTest test) const { return routes_.may_pair(test) && !known_.contains(test); }
    Offer offer(Leg leg, EndpointId destination);
    std::optional<int> worth_from(SwitchId at, EndpointId destination) const;
    Offer source_behind(SwitchId at, EndpointId destination);

    const TestableRoutes& routes_;
    const Fabric& fabric_;
    const std::vector<int>& worth_;
    const std::set<PairTest>& known_;
    Shuffler& random_;
    std::vector<bool> is_taken_;       // by leg
    std::vector<EndpointId> waiting_;  // holds all hosts that no test sends to
    TestRound tests_;
    CableId avoided_ = kNone;
    std::size_t visits_left_ = 0;  // to switches, in the search for one source
};

}  // namespace ibweave::pairs
