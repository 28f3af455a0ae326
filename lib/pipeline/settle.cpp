#include "pipeline/settle.h"

namespace ibweave {

Settled settle(const Fabric& fabric, std::span<const Engine> engines, const Request& request,
               const Previous* previous) {
    Settled settled;
    for (const Engine& engine : engines) {
        const auto step_from = [&](const Previous* tables) {
            Routing routing = route(fabric, engine, request, tables);
            if (tables != nullptr && (settled.updates.empty() || routing.update.stage_count() > 0))
                settled.updates.push_back(routing.update);
            settled.routed =
                std::make_shared<RoutedFabric>(RoutedFabric{fabric, engine, request, std::move(routing)});
        };
        try {
            step_from(previous);
        } catch (const Refusal& refusal) {
            settled.refusals.push_back(fmt::format("{} refuses: {}", engine.name, refusal.what()));
            continue;
        }
        while (settled.routed->routing.is_intermediate) {
            const Previous reached = settled.routed->as_previous();
            step_from(&reached);
        }
        break;
    }
    return settled;
}

}  // namespace ibweave
