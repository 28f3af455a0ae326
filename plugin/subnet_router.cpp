#include "plugin/subnet_router.h"

#include <filesystem>

#include "analysis/verify/multicast_check.h"
#include "formats/folder.h"
#include "formats/host_order.h"
#include "formats/output_file.h"
#include "frontend/options.h"
#include "plugin/hop_tables.h"
#include "plugin/snapshot.h"
#include "plugin/switch_tables.h"

namespace ibweave {
namespace {

std::vector<EndpointId> members_of(const Fabric& fabric, osm_mgrp_box_t& group) {
    std::vector<EndpointId> members;
    for (cl_list_item_t* item = cl_qlist_head(&group.mgrp_list); item != cl_qlist_end(&group.mgrp_list);
         item = cl_qlist_next(item)) {
        const auto* joined = reinterpret_cast<const osm_mgrp_t*>(reinterpret_cast<const char*>(item) -
                                                                 offsetof(osm_mgrp_t, list_item));
        for (const osm_mcm_port_t* member : items_of<osm_mcm_port_t>(joined->mcm_port_tbl)) {
            const EndpointId id = fabric.find_endpoint(guid_from(member->port->guid));
            if (id != kNone) members.push_back(id);
        }
    }
    return members;
}

}  // namespace

std::shared_ptr<const RoutedFabric> SubnetRouter::installed() const {
    const std::lock_guard lock(installed_mutex_);
    return installed_;
}

void SubnetRouter::prepare(const Engine& engine) {
    pending_.reset();
    Pending next{nullptr, std::chrono::steady_clock::now(), {}, {}};
    const osm_subn_opt_t& options = osm_.subn.opt;
    Warnings warnings;
    Request request{.qos = options.qos != FALSE, .configured_sl2vl = configured_sl2vl_of(options)};
    const Options ours = parse_plugin_options(
        options.event_plugin_options != nullptr ? options.event_plugin_options : "", warnings);
    request.options = ours.routing;
    Fabric fabric = drained(Fabric(snapshot_subnet(osm_)), ours.drain_file, warnings);
    request.roles = read_roles(fabric, role_files_of(options), warnings);
    for (const std::string& line : warnings) next.lines.push_back({"warning: " + line, OSM_LOG_ERROR});
    if (!osm_.no_fallback_routing_engine) {
        next.lines.push_back(
            {"warning: should ibweave refuse or fail to load, OpenSM routes with minhop, which can deadlock; "
             "end routing_engine with no_fallback"});
    }

    const std::shared_ptr<const RoutedFabric> last = installed();
    try {
        next.routed = route_again(fabric, engine, request, last);
    } catch (const std::exception& failure) {
        // An engine for one topology leaves the fabric to the next in the list. These have no one to leave it
        // to.
        if (!last || !engine.topology.empty()) throw;
        log_.error(engine.name.data(), "keeps what is left of the last good tables", failure.what());
        next.routed = last;
        next.remnant.emplace(fabric, surviving_entries(*last, fabric));
    }

    for (const std::string& line : next.routed->routing.warnings) next.lines.push_back({"warning: " + line});
    for (const std::string& line : next.routed->routing.advice) next.lines.push_back({"note: " + line});
    write_hop_tables(osm_, fabric, request.options.threads);
    pending_ = std::move(next);
}

void SubnetRouter::install() {
    Pending next = std::move(pending_.value());
    pending_.reset();
    const RoutedFabric& routed = *next.routed;

    log_.standing(next.lines);
    const std::string summary = fmt::format("{}: {}", routed.engine, routed.routing.summary());
    const unsigned threads = routed.request.options.threads;
    if (next.remnant) {
        write_forwarding_tables(osm_, next.remnant->first, next.remnant->second, threads);
        return;
    }
    write_forwarding_tables(osm_, routed.fabric, routed.routing.tables.unicast, threads);
    turns_with_multicast_.reset();
    {
        const std::lock_guard lock(installed_mutex_);
        installed_ = next.routed;
    }
    // From here on a failure must not turn into a refusal, since the tables are written.
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - next.start;
    osm_log(&osm_.log, OSM_LOG_INFO, "ibweave: %s; %.3f s\n", summary.c_str(), taken.count());
}

void SubnetRouter::write_host_order() {
    const std::shared_ptr<const RoutedFabric> routed = installed();
    if (!routed || osm_.subn.opt.dump_files_dir == nullptr) return;
    std::string text = host_order_text(routed->fabric, routed->routing.host_order);
    if (text == written_order_) return;
    written_order_ = std::move(text);
    write_file(std::filesystem::path(osm_.subn.opt.dump_files_dir) / kHostOrderName, written_order_);
}

void SubnetRouter::build_multicast_tree(osm_mgrp_box_t& group) {
    osm_purge_mtree(&osm_.sm, &group);
    const std::shared_ptr<const RoutedFabric> routed = installed();
    if (!routed) throw Error("no unicast tables are installed; see the refusal above");
    const std::vector<ChannelId> ports =
        routed->routing.backbone.ports_for(routed->fabric, members_of(routed->fabric, group));
    if (ports.size() < 2) return;
    if (!turns_with_multicast_) turns_with_multicast_ = *routed->routing.verdict.turns;
    const auto lid = static_cast<Lid>(group.mlid);
    const TrafficVerdict verdict = admit_multicast(routed->fabric, *turns_with_multicast_, lid, ports);
    if (!verdict.sound()) {
        throw Error("the tree of group {:#x} failed its check: {}; use the engine updown", group.mlid,
                    verdict.problems.empty() ? "it would close a credit loop" : verdict.problems.front());
    }
    write_multicast_tree(osm_, routed->fabric, lid, ports);
}

}  // namespace ibweave
