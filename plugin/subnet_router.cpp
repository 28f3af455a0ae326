#include "plugin/subnet_router.h"

#include <utility>

#include "analysis/verify/judgement.h"
#include "base/counts.h"
#include "formats/folders/folder.h"
#include "formats/lists/host_order.h"
#include "formats/text/output_file.h"
#include "frontend/state_file.h"
#include "frontend/tables_in_use.h"
#include "frontend/workload_service.h"
#include "pipeline/surviving_routes.h"
#include "plugin/held_tables.h"
#include "plugin/hop_tables.h"
#include "plugin/requests.h"
#include "plugin/snapshot.h"

namespace ibweave {

SubnetRouter::SubnetRouter(osm_opensm_t& osm)
    : osm_(osm),
      log_(osm.log),
      options_(osm.subn.opt.event_plugin_options != nullptr
                   ? parse_plugin_options(osm.subn.opt.event_plugin_options, option_warnings_)
                   : Options{}),
      watch_(options_.flaps),
      workload_(options_.workload_files),
      updater_(osm, log_),
      reporter_(osm, log_, options_),
      sweeps_(osm),
      control_(osm, log_, options_.control, reporter_.writer()) {}

std::shared_ptr<const RoutedFabric> SubnetRouter::installed() const {
    const std::lock_guard lock(installed_mutex_);
    return installed_;
}

void SubnetRouter::forget() {
    last_good_.reset();
    updater_.forget();
    control_.forget();
}

void SubnetRouter::after_discovery() {
    // Another master has routed meanwhile.
    const bool takes_over = osm_.subn.coming_out_of_standby || osm_.subn.first_time_master_sweep ||
                            osm_.subn.sm_state != IB_SMINFO_STATE_MASTER;
    if (takes_over) forget();
    reporter_.begin_sweep();
    control_.after_discovery();
    read_back(osm_, takes_over);
}

std::shared_ptr<const RoutedFabric> SubnetRouter::route_from_what_is_held(
    const Fabric& fabric, const std::vector<CableId>& inactive, const Engine& engine,
    const Request& request) const {
    if (last_good_ || !carries_traffic(osm_)) return route_again(fabric, engine, request, last_good_);
    // Tables that we find were made without the cables that are only now coming up.
    TablesInUse in_use{with_unhealthy(fabric, inactive),
                       {held_entries(osm_, fabric),
                        held_maps(osm_, fabric, request.qos ? Sl2VlTables(fabric) : Sl2VlTables())}};
    // After another master or engine the file is out of date, which is no fault.
    Warnings ignored;
    in_use.adopt_state(dump_file(kStateName), ignored);
    const Previous found = in_use.as_previous();
    return route_again(fabric, engine, request, nullptr, &found);
}

std::shared_ptr<const RoutedFabric> SubnetRouter::remnant(const Fabric& fabric) const {
    if (has_reached_last_good_) return surviving_routes(*last_good_, fabric);
    const ForwardingTables held = held_entries(osm_, fabric);
    return surviving_routes(*last_good_, fabric, &held);
}

std::shared_ptr<const RoutedFabric> SubnetRouter::route_or_keep(const Fabric& fabric,
                                                                const std::vector<CableId>& inactive,
                                                                const Engine& engine, const Request& request,
                                                                bool is_last) {
    try {
        return route_from_what_is_held(fabric, inactive, engine, request);
    } catch (const std::exception& failure) {
        // An engine for one topology leaves the fabric to the next in the list, if there is one.
        if (!last_good_ || !(is_last || engine.topology.empty())) throw;
        std::shared_ptr<const RoutedFabric> left = remnant(fabric);
        log_.error(engine.name.data(), "refuses", failure.what());
        reporter_.note_refusal(engine.name, failure.what());
        log_.write(
            {fmt::format("{} keeps what is left of the last good tables, which leaves {} without a route",
                         engine.name, counted(left->routing.verdict.hosts.lost_pairs, "host pair")),
             OSM_LOG_ERROR});
        return left;
    }
}

void SubnetRouter::prepare(const Engine& engine, bool is_last) {
    pending_.reset();
    Pending next{nullptr, std::chrono::steady_clock::now(), {}, {}};
    const osm_subn_opt_t& options = osm_.subn.opt;
    Warnings warnings = option_warnings_;
    Fabric fabric(snapshot_subnet(osm_));
    const std::vector<CableId> inactive = inactive_cables(osm_, fabric);
    next.unused = {watch_.review(fabric, inactive, next.lines),
                   read_drained_parts(fabric, options_.drain_file, warnings)};
    std::vector<Diversion> diversions;
    control_.add_measures(fabric, diversions, next.unused.held, next.lines);
    std::vector<CableId> unused = cables_of(fabric, next.unused.drained);
    unused.insert(unused.end(), next.unused.held.begin(), next.unused.held.end());
    if (!unused.empty()) fabric = with_unhealthy(fabric, unused);
    const Request request{.options = options_.routing,
                          .qos = options.qos != FALSE,
                          .configured_sl2vl = configured_sl2vl_of(options),
                          .roles = read_roles(fabric, role_files_of(options), warnings),
                          .workload = workload_.read(fabric, warnings),
                          .diversions = diversions};
    for (const std::string& line : warnings) next.lines.push_back({"warning: " + line, OSM_LOG_ERROR});
    if (!osm_.no_fallback_routing_engine) {
        next.lines.push_back(
            {"warning: should ibweave refuse or fail to load, OpenSM routes with minhop, which can deadlock; "
             "end routing_engine with no_fallback"});
    }

    write_hop_tables_during([&] { next.routed = route_or_keep(fabric, inactive, engine, request, is_last); },
                            osm_, fabric, request.options.threads);
    const Judgement judgement = judge(fabric, next.routed->routing.tables, next.routed->routing.verdict);
    const osm_log_level_t level = judgement.passes() ? OSM_LOG_INFO : OSM_LOG_ERROR;
    for (std::string& line : judgement.lines()) next.lines.push_back({std::move(line), level});
    for (const std::string& line : next.routed->routing.warnings) next.lines.push_back({"warning: " + line});
    for (const std::string& line : next.routed->routing.advice) next.lines.push_back({"note: " + line});
    pending_ = std::move(next);
}

void SubnetRouter::install() {
    Pending next = std::move(pending_.value());
    pending_.reset();
    log_.standing(next.lines);
    set_out_for(next.routed, next.start);
    unused_ = std::move(next.unused);
}

void SubnetRouter::set_out_for(const std::shared_ptr<const RoutedFabric>& routed,
                               std::chrono::steady_clock::time_point start) {
    const std::string summary = fmt::format("{}: {}", routed->engine.name, routed->routing.summary());
    updater_.begin(routed, options_.staging);

    // From here on a failure must not turn into a refusal, since the tables are written.
    if (!routed->is_refused) {
        last_good_ = routed;
        has_reached_last_good_ = false;
    }
    {
        const std::lock_guard lock(installed_mutex_);
        installed_ = routed;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    osm_log(&osm_.log, OSM_LOG_INFO, "ibweave: %.3000s; %.3f s\n", summary.c_str(), taken.count());
}

bool SubnetRouter::go_beyond_interim() {
    const std::shared_ptr<const RoutedFabric> intermediate = installed();
    if (!intermediate->is_intermediate || !updater_.is_finished()) return false;
    const auto start = std::chrono::steady_clock::now();
    const std::shared_ptr<const RoutedFabric> next =
        route_again(intermediate->fabric, intermediate->engine, intermediate->request, intermediate);
    // Only a sweep sends VL arbitration, and conclude() asks for one.
    if (next->routing.vl_plan != intermediate->routing.vl_plan) return false;
    {
        const SubnetLock lock(osm_);
        set_out_for(next, start);
    }
    return updater_.go_on();
}

bool SubnetRouter::update() {
    try {
        const bool has_sent = updater_.go_on();
        return go_beyond_interim() || has_sent;
    } catch (const std::exception& failure) {
        log_.error("the change of tables", "stops at a safe stage", failure.what());
        return false;
    }
}

void SubnetRouter::after_routing(bool is_whole_sweep) {
    // Until its first sweep is over, a master answers no path query. So that one is not held up.
    if (!osm_.subn.first_time_master_sweep) update();
    if (is_whole_sweep) return updater_.leave_multicast_to_opensm();
    conclude(false);
}

void SubnetRouter::after_routing_by(const char* other_engine) {
    forget();
    reporter_.report_other_engine(other_engine);
}

void SubnetRouter::after_sweep() {
    updater_.trees().note_all_built(osm_.subn);
    const bool has_changed = update();
    const std::shared_ptr<const RoutedFabric> routed = installed();
    bool has_news = false;
    {
        const SubnetLock lock(osm_);
        has_news = watch_.has_news(routed->fabric, inactive_cables(osm_, routed->fabric)) ||
                   (routed->request.qos && has_gained_vls(osm_, routed->fabric));
    }
    conclude(has_news);
    // OpenSM has written its dump files before these stages.
    if (has_changed) osm_dump_all(&osm_);
}

void SubnetRouter::conclude(bool must_sweep_again) {
    try {
        updater_.complete_multicast();
    } catch (const Interruption& failure) {
        log_.error("multicast", "is incomplete", failure.what());
        must_sweep_again = true;
    }
    const std::shared_ptr<const RoutedFabric> routed = installed();
    if (routed == last_good_) has_reached_last_good_ = updater_.is_finished();
    control_.note_in_force(updater_.is_finished() && !routed->is_refused ? routed : nullptr);
    reporter_.report(routed, unused_, watch_.lost(), updater_);
    sweeps_.plan(must_sweep_again || !updater_.is_finished() || routed->is_intermediate,
                 watch_.next_release());
    tell_of_new_tables();
}

std::filesystem::path SubnetRouter::dump_file(const char* name) const {
    const char* folder = osm_.subn.opt.dump_files_dir;
    return std::filesystem::path(folder != nullptr ? folder : OSM_DEFAULT_TMP_DIR) / name;
}

void SubnetRouter::tell_of_new_tables() {
    if (!last_good_ || dumped_.lock() == last_good_) return;
    dumped_ = last_good_;
    if (const std::optional<Workload>& workload = last_good_->request.workload) {
        const WorkloadService service(last_good_->fabric, last_good_->routing.tables.unicast, *workload);
        log_.write({"known traffic: " + service.summary(), OSM_LOG_INFO});
    }
    try {
        write_file(dump_file(kHostOrderName),
                   host_order_text(last_good_->fabric, last_good_->routing.host_order));
        write_file(dump_file(kStateName), state_text(last_good_->fabric, last_good_->routing.state));
    } catch (const Error& failure) {
        log_.error("a dump file", "was not written", failure.what());
    }
}

}  // namespace ibweave
