#include "plugin/guarded_engine.h"

#include <algorithm>

#include "formats/opensm_conf.h"

namespace ibweave {

std::vector<osm_routing_engine*> engines_of(const osm_opensm_t& osm) {
    std::vector<osm_routing_engine*> engines;
    for (osm_routing_engine* engine = osm.routing_engine_list; engine != nullptr; engine = engine->next)
        engines.push_back(engine);
    if (!osm.no_fallback_routing_engine && osm.default_routing_engine != nullptr &&
        std::ranges::count(engines, osm.default_routing_engine) == 0)
        engines.push_back(osm.default_routing_engine);
    return engines;
}

std::string why_unguardable(const osm_routing_engine& engine, const osm_subn_opt_t& options) {
    const std::optional<Unguardable> why =
        why_unguardable(engine.name, engine.path_sl != nullptr || engine.update_sl2vl != nullptr,
                        !options.qos || options.nue_max_num_vls == 1);
    return why ? why->reason + "; " + why->remedy : "";
}

// As OpenSM does: a step that the engine lacks, or passes on, is minhop's.
bool GuardedEngine::run(Step step) const {
    const int outcome = own_.*step != nullptr ? (own_.*step)(own_.context) : 1;
    return (outcome > 0 ? (minhop_.*step)(minhop_.context) : outcome) >= 0;
}

void GuardedEngine::destroy() const {
    if (own_.destroy != nullptr) own_.destroy(own_.context);
}

}  // namespace ibweave
