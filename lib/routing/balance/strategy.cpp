#include "routing/balance/strategy.h"

namespace ibweave {

Solution Solution::start(const Problem& problem, const Strategy* strategy, TurnRule rule) {
    auto routes = std::make_unique<Routes>(problem, std::move(rule));
    MulticastBackbone backbone(problem.graph, routes->rule);
    return {strategy, std::move(routes), std::move(backbone)};
}

}  // namespace ibweave
