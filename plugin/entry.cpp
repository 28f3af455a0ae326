// The C functions that OpenSM calls. No exception leaves them.
#include <algorithm>
#include <list>

#include "engines/registry.h"
#include "frontend/engine_file.h"
#include "manager/failure_words.h"
#include "plugin/guarded_engine.h"
#include "plugin/perfmgr_events.h"
#include "plugin/subnet_router.h"
#include "plugin/vl_callbacks.h"

namespace ibweave {
namespace {

// The context of one engine's callbacks.
struct EngineSlot {
    SubnetRouter& router;
    Engine engine;
    std::optional<GuardedEngine> guarded{};  // then `engine` has its name
};

struct Plugin {
    explicit Plugin(osm_opensm_t& osm) : router(osm) {}
    SubnetRouter router;
    std::list<EngineSlot> slots;
    std::optional<osm_routing_engine> minhop;  // before it is guarded
};

// False, after a line in the log, if the step threw.
template <class Step>
bool contained(SubnetRouter& router, const char* subject, const char* event, const Step& step) noexcept {
    try {
        step();
        return true;
    } catch (const std::exception& failure) {
        router.log().error(subject, event, reason_of(failure));
    } catch (...) {
        router.log().error(subject, event, "an unknown exception; please report this");
    }
    return false;
}

template <class Step>
bool contained(void* context, const char* event, const Step& step) noexcept {
    const EngineSlot& slot = *static_cast<EngineSlot*>(context);
    return contained(slot.router, slot.engine.name.data(), event, [&] { step(slot); });
}

void update_sl2vl(void* context, osm_physp_t* port, std::uint8_t in, std::uint8_t,
                  ib_slvl_table_t* table) noexcept {
    contained(context, "left an SL2VL table as configured", [&](const EngineSlot& slot) {
        const std::shared_ptr<const View> view = slot.router.view();
        if (!view) return;
        update_sl2vl_map(*view, *port, static_cast<Port>(in), *table);
        if (port->p_node->sw == nullptr && uses_other_vls(*port, *table))
            slot.router.handover().await_vl_table(*port, osm_physp_get_slvl_tbl(port, 0)->raw_vl_by_sl);
    });
}

void update_vlarb(void* context, osm_physp_t* port, std::uint8_t, ib_vl_arb_table_t* table, unsigned length,
                  unsigned block) noexcept {
    contained(context, "left a VL arbitration table as configured", [&](const EngineSlot& slot) {
        const std::shared_ptr<const View> view = slot.router.view();
        if (!view) return;
        const std::span entries(table->vl_entry, length);
        const bool fits = update_arbitration_block(view->target->routing.vl_plan, *port, entries, block);
        if (std::ranges::any_of(entries, &ib_vl_arb_element_t::weight))
            slot.router.handover().await_vl_table(
                *port, {reinterpret_cast<const std::uint8_t*>(&port->vl_arb[block]), entries.size_bytes()});
        if (fits) return;
        slot.router.log().once(
            {fmt::format("warning: VL arbitration tables of {} entries cannot serve all VLs, so the last "
                         "ones can starve; list fewer VLs in --lane-vls or qos_vlarb_low",
                         length),
             true});
    });
}

// The hint is the choice of the administrator's QoS policy or partition.
std::uint8_t path_sl(void* context, std::uint8_t hint, ib_net16_t source, ib_net16_t destination) noexcept {
    const SubnetRouter& router = static_cast<EngineSlot*>(context)->router;
    const ib_net16_t manager = router.osm().subn.sm_base_lid;
    const std::shared_ptr<const View> view = router.view();
    const RoutedFabric* routed = view ? view->target.get() : nullptr;
    if (hint != 0 || routed == nullptr || !routed->routing.tables.path_sl) return hint;
    const Fabric& fabric = routed->fabric;
    const EndpointId own = fabric.endpoint_of(lid_from(manager));
    if (fabric.endpoint_of(lid_from(source)) == own || fabric.endpoint_of(lid_from(destination)) == own)
        return 0;
    return raw(routed->routing.tables.path_sl(lid_from(source), lid_from(destination)));
}

ib_api_status_t build_multicast_tree(void* context, osm_mgrp_box_t* group) {
    const auto build = [&](const EngineSlot& slot) { slot.router.build_tree(*group); };
    return contained(context, "built no multicast tree", build) ? IB_SUCCESS : IB_ERROR;
}

bool is_last_engine(const EngineSlot& slot) {
    const osm_routing_engine* last = slot.router.osm().routing_engine_list;
    while (last != nullptr && last->next != nullptr) last = last->next;
    return slot.router.osm().no_fallback_routing_engine && last != nullptr && last->context == &slot;
}

// The next engine expects the hop tables empty.
int refuse(void* context) {
    const cl_qmap_t& switches = static_cast<EngineSlot*>(context)->router.osm().subn.sw_guid_tbl;
    cl_qmap_apply_func(
        &switches,
        [](cl_map_item_t* item, void*) { osm_switch_clear_hops(reinterpret_cast<osm_switch_t*>(item)); },
        nullptr);
    return -1;
}

// A failure outside the manager, such as a lack of memory, is told to it as well.
template <class Step>
int as_routing_step(void* context, const Step& step) noexcept {
    bool has_succeeded = false;
    const auto attempt = [&](const EngineSlot& slot) { has_succeeded = step(slot); };
    if (!contained(context, "refuses", attempt))
        contained(context, "is not tried again", [](const EngineSlot& slot) { slot.router.after_failure(); });
    return has_succeeded ? 0 : refuse(context);
}

int build_lid_matrices(void* context) noexcept {
    return as_routing_step(context, [](const EngineSlot& slot) {
        return slot.guarded ? slot.guarded->build_hop_tables()
                            : slot.router.route(slot.engine, is_last_engine(slot));
    });
}

// With update_sl2vl set, OpenSM sends a packet for every pair of ports, so it is set only when needed.
void offer_vl_callbacks(const EngineSlot& slot) {
    const std::shared_ptr<const View> view = slot.router.view();
    const Routing& routing = view->target->routing;
    const bool takes_vls = routing.vl_plan.takes_vls();
    const bool holds_maps_back =
        !view->hindrances.fixed.empty() || view->to_send().sl2vl != routing.tables.sl2vl;
    for (osm_routing_engine* engine : engines_of(slot.router.osm())) {
        if (engine->context != &slot) continue;
        engine->update_sl2vl = takes_vls || holds_maps_back ? update_sl2vl : nullptr;
        engine->update_vlarb = takes_vls ? update_vlarb : nullptr;
        engine->path_sl = routing.tables.path_sl ? path_sl : nullptr;
    }
}

int build_forwarding_tables(void* context) noexcept {
    return as_routing_step(context, [](const EngineSlot& slot) {
        if (slot.guarded && !(slot.guarded->build_forwarding_tables() && slot.router.guard(slot.engine)))
            return false;
        slot.router.hand_over();
        offer_vl_callbacks(slot);
        return true;
    });
}

int set_up_engine(osm_routing_engine* engine, osm_opensm_t*) noexcept {
    engine->build_lid_matrices = build_lid_matrices;
    engine->ucast_build_fwd_tables = build_forwarding_tables;
    engine->mcast_build_stree = build_multicast_tree;
    return 0;
}

// The others still route if it does not load.
void add_outside_engine(Plugin& plugin) {
    try {
        if (const std::optional<Engine> engine = load_engine(plugin.router.options().engine_file))
            plugin.slots.push_back({plugin.router, *engine});
    } catch (const Error& failure) {
        plugin.router.log().error("an engine", "did not load", failure.what());
    }
}

void* create_plugin(osm_opensm_t* osm) noexcept {
    std::unique_ptr<Plugin> plugin;
    try {
        plugin = std::make_unique<Plugin>(*osm);
        for (const Engine& engine : engines()) plugin->slots.push_back({plugin->router, engine});
        add_outside_engine(*plugin);
    } catch (const std::exception& failure) {
        PluginLog(osm->log).error("the plugin", "did not load", failure.what());
        return nullptr;
    }
    for (EngineSlot& slot : plugin->slots) {
        const external_routing_engine_module_t module{slot.engine.name.data(), set_up_engine, &slot};
        if (osm_register_external_routing_engine(osm, &module, &slot) == CL_SUCCESS) continue;
        plugin->router.log().error(module.name, "is not registered",
                                   "OpenSM is out of memory, or another plugin has that name");
    }
    return plugin.release();
}

void delete_plugin(void* plugin) noexcept {
    delete static_cast<Plugin*>(plugin);
}

bool is_ours(const osm_routing_engine* engine) {
    return engine != nullptr && engine->mcast_build_stree == build_multicast_tree;
}

bool may_send(const osm_opensm_t& osm) {
    return std::ranges::any_of(engines_of(osm), is_ours);
}

void destroy_guarded(void* context) {
    static_cast<EngineSlot*>(context)->guarded->destroy();
}

// Before each heavy sweep, since OpenSM has just read its options again.
void guard_engines(Plugin& plugin) {
    osm_opensm_t& osm = plugin.router.osm();
    if (osm.default_routing_engine == nullptr) return;
    if (!plugin.minhop) plugin.minhop = *osm.default_routing_engine;
    for (osm_routing_engine* engine : engines_of(osm)) {
        if (is_ours(engine)) {
            const std::optional<GuardedEngine>& guarded = static_cast<EngineSlot*>(engine->context)->guarded;
            if (guarded && !why_unguardable(guarded->own(), osm.subn.opt).empty()) *engine = guarded->own();
        } else if (why_unguardable(*engine, osm.subn.opt).empty()) {
            EngineSlot& slot = plugin.slots.emplace_back(
                EngineSlot{plugin.router, engine_named("weave"), GuardedEngine(*engine, *plugin.minhop)});
            slot.engine.name = engine->name;
            engine->context = &slot;
            engine->destroy = destroy_guarded;
            engine->ucast_dump_tables = nullptr;
            engine->path_sl = nullptr;
            set_up_engine(engine, &osm);
        }
    }
}

void handle(Plugin& plugin, osm_epi_event_id_t event, void* details) {
    SubnetRouter& router = plugin.router;
    osm_opensm_t& osm = router.osm();
    const osm_routing_engine* used = osm.routing_engine_used;
    const bool is_whole_sweep = reinterpret_cast<std::uintptr_t>(details) != UCAST_ROUTING_REROUTE;
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_START) {
        if (router.options().guards) guard_engines(plugin);
        // The cache takes any switch with hosts for a leaf that no route crosses, and would keep routes
        // through one that is gone. Our engines keep their own routes, so it has nothing to add.
        if (is_ours(used) && osm.subn.opt.use_ucast_cache) osm_ucast_cache_invalidate(&osm.sm.ucast_mgr);
        router.begin_sweep();
        if (may_send(osm)) router.before_discovery();
    } else if (event == OSM_EVENT_ID_STATE_CHANGE) {
        router.after_state_change();
    } else if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE) {
        if (may_send(osm)) router.after_discovery();
    } else if (event == OSM_EVENT_ID_SUBNET_UP) {
        router.after_sweep();
    } else if (is_ours(used)) {
        router.after_routing(is_whole_sweep);
    } else if (used != nullptr) {
        router.after_routing_by(*used, is_whole_sweep,
                                router.options().guards ? why_unguardable(*used, osm.subn.opt) : "");
    }
}

void report_event(void* data, osm_epi_event_id_t event, void* details) noexcept {
    Plugin& plugin = *static_cast<Plugin*>(data);
    SubnetRouter& router = plugin.router;
    if (const std::optional<counters::Report> report = report_in(event, details))
        return router.control().note(*report);
    const auto attempt = [&](const char* failure, const auto& step) {
        return contained(router, "the plugin", failure, step);
    };
    // Other events come from other threads, as traps do.
    if (event == OSM_EVENT_ID_TRAP)
        attempt("missed a trap",
                [&] { router.note_trap(*static_cast<const ib_mad_notice_attr_t*>(details)); });
    if (event != OSM_EVENT_ID_HEAVY_SWEEP_START && event != OSM_EVENT_ID_HEAVY_SWEEP_DONE &&
        event != OSM_EVENT_ID_UCAST_ROUTING_DONE && event != OSM_EVENT_ID_SUBNET_UP &&
        event != OSM_EVENT_ID_STATE_CHANGE)
        return;
    // Where we only observe, a failure of ours is no reason for a sweep.
    if (!attempt("did not finish a step of the sweep", [&] { handle(plugin, event, details); }))
        attempt("is not tried again", [&] {
            if (may_send(router.osm())) router.after_failure();
        });
    router.log().flush();
}

}  // namespace
}  // namespace ibweave

extern "C" {
__attribute__((visibility("default"))) osm_event_plugin_t osm_event_plugin{
    OSM_VERSION, ibweave::create_plugin, ibweave::delete_plugin, ibweave::report_event};
}
