#include "pairs/grading.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/error.h"
#include "base/median.h"

namespace ibweave::pairs {
namespace {

// The results near the best ones. Where a fault lies on nearly all routes, two good results are enough.
std::vector<double> healthy_shares(const std::vector<GradedResult>& results) {
    constexpr double kNear = 0.7;
    std::vector<double> shares(results.size());
    std::ranges::transform(results, shares.begin(), &GradedResult::share);
    std::ranges::sort(shares, std::greater());
    double best = shares[shares.size() / 10];
    if (best < Grading::kLeastUsualShare && shares.size() > 1 && shares[1] >= Grading::kLeastUsualShare)
        best = shares[1];
    std::erase_if(shares, [&](double share) { return share < kNear * best; });
    return shares;
}

// 3.5 standard deviations, as the median deviation tells them even beside slow results.
double margin_for(std::vector<double> shares, double usual) {
    constexpr double kDeviations = 3.5 * 1.4826, kLeast = 0.1, kMost = 0.4;
    for (double& share : shares) share = std::abs(share - usual);
    return usual > 0 ? std::clamp(kDeviations * median(std::move(shares)) / usual, kLeast, kMost) : kLeast;
}

GradedResult with_route(const PairResult& result, const TestableRoutes& routes) {
    GradedResult graded{result, routes.route(result.test)};
    graded.route_gbps = HUGE_VAL;
    for (const Leg leg : graded.legs)
        graded.route_gbps =
            std::min(graded.route_gbps, routes.fabric().plan().cables[routes.cable_of(leg)].rate.gbps());
    graded.has_other_legs = std::erase_if(graded.legs, [&](Leg leg) {
                                return routes.is_adaptive() && routes.host_of(leg) == kNone;
                            }) > 0;
    return graded;
}

}  // namespace

Grading grade(const TestableRoutes& routes, std::vector<PairResult> results) {
    std::ranges::sort(results, {}, [](const PairResult& each) {
        return std::tuple(each.test.source, each.test.destination, -each.gbps);
    });
    const auto have_one_pair = [](const PairResult& a, const PairResult& b) { return a.test == b.test; };
    results.erase(std::unique(results.begin(), results.end(), have_one_pair), results.end());
    Grading grading;
    for (const PairResult& result : results) grading.results.push_back(with_route(result, routes));
    grading.without_route =
        std::erase_if(grading.results, [](const GradedResult& each) { return each.legs.empty(); });
    if (grading.results.empty())
        throw Error(
            "the tables join no pair that has a result; give those that were in force during the tests");
    const std::vector<double> healthy = healthy_shares(grading.results);
    grading.usual_share = median(healthy);
    grading.margin = margin_for(healthy, grading.usual_share);
    for (GradedResult& result : grading.results)
        result.is_slow = result.share() < grading.usual_share * (1 - grading.margin);
    return grading;
}

}  // namespace ibweave::pairs
