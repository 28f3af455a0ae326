#include "plugin/subnet_router.h"

#include <ctime>
#include <filesystem>
#include <utility>

#include "fabric/counts.h"
#include "fabric/names.h"
#include "formats/folder.h"
#include "formats/host_order.h"
#include "formats/output_file.h"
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
      links_(options_.flaps),
      updater_(osm, log_),
      reporter_(osm, log_, options_),
      next_sweep_([&osm] { ask_for_sweep(osm); }) {}

std::shared_ptr<const RoutedFabric> SubnetRouter::installed() const {
    const std::lock_guard lock(installed_mutex_);
    return installed_;
}

void SubnetRouter::forget() {
    last_good_.reset();
    updater_.forget();
}

void SubnetRouter::after_discovery() {
    // Another master has routed meanwhile.
    const bool takes_over = osm_.subn.coming_out_of_standby || osm_.subn.first_time_master_sweep ||
                            osm_.subn.sm_state != IB_SMINFO_STATE_MASTER;
    if (takes_over) forget();
    refusals_.clear();
    read_back(osm_, takes_over);
}

std::shared_ptr<const RoutedFabric> SubnetRouter::route_from_what_is_held(
    const Fabric& fabric, const std::vector<CableId>& inactive, const Engine& engine,
    const Request& request) const {
    if (last_good_ || inactive.size() == fabric.plan().cables.size())
        return route_again(fabric, engine, request, last_good_);
    // Tables that we find were made without the cables that are only now coming up.
    const Fabric before = with_unhealthy(fabric, inactive);
    const Tables held{held_entries(osm_, fabric),
                      held_maps(osm_, fabric, request.qos ? Sl2VlTables(fabric) : Sl2VlTables())};
    const Previous found{before, held};
    return route_again(fabric, engine, request, nullptr, &found);
}

std::shared_ptr<const RoutedFabric> SubnetRouter::remnant(const Fabric& fabric) const {
    if (has_reached_last_good_) return remnant_of(*last_good_, fabric);
    const ForwardingTables held = held_entries(osm_, fabric);
    return remnant_of(*last_good_, fabric, &held);
}

void SubnetRouter::prepare(const Engine& engine, bool is_last) {
    pending_.reset();
    Pending next{nullptr, std::chrono::steady_clock::now(), {}, {}, {}};
    const osm_subn_opt_t& options = osm_.subn.opt;
    Warnings warnings = option_warnings_;
    Fabric fabric(snapshot_subnet(osm_));
    const std::vector<CableId> inactive = inactive_cables(osm_, fabric);
    next.held = links_.review(fabric, inactive, next.lines);
    next.drained = read_drained_parts(fabric, options_.drain_file, warnings);
    std::vector<CableId> unused = cables_of(fabric, next.drained);
    unused.insert(unused.end(), next.held.begin(), next.held.end());
    if (!unused.empty()) fabric = with_unhealthy(fabric, unused);
    const Request request{options_.routing, options.qos != FALSE, configured_sl2vl_of(options),
                          read_roles(fabric, role_files_of(options), warnings)};
    for (const std::string& line : warnings) next.lines.push_back({"warning: " + line, OSM_LOG_ERROR});
    if (!osm_.no_fallback_routing_engine) {
        next.lines.push_back(
            {"warning: should ibweave refuse or fail to load, OpenSM routes with minhop, which can deadlock; "
             "end routing_engine with no_fallback"});
    }

    try {
        next.routed = route_from_what_is_held(fabric, inactive, engine, request);
    } catch (const std::exception& failure) {
        // An engine for one topology leaves the fabric to the next in the list, if there is one.
        if (!last_good_ || !(is_last || engine.topology.empty())) throw;
        next.routed = remnant(fabric);
        log_.error(engine.name.data(), "refuses", failure.what());
        note_refusal(engine, failure.what());
        log_.write(
            {fmt::format("{} keeps what is left of the last good tables, which leaves {} without a route",
                         engine.name, counted(next.routed->routing.verdict.hosts.lost_pairs, "host pair")),
             OSM_LOG_ERROR});
    }

    for (const std::string& line : next.routed->routing.warnings) next.lines.push_back({"warning: " + line});
    for (const std::string& line : next.routed->routing.advice) next.lines.push_back({"note: " + line});
    write_hop_tables(osm_, fabric, request.options.threads);
    pending_ = std::move(next);
}

void SubnetRouter::note_refusal(const Engine& engine, const char* reason) {
    constexpr std::size_t kLongest = 2000;
    if (refusals_.size() < kLongest)
        refusals_ += fmt::format("{}{} refuses: {}", refusals_.empty() ? "" : "; ", engine.name, reason);
    if (!reporter_.is_wanted()) return;
    // If all engines refuse, OpenSM ends the sweep without a word to us.
    Status status = status_;
    status.fallback = refusals_;
    status.safe = status.in_force = false;
    reporter_.publish_soon(std::move(status));
}

void SubnetRouter::install() {
    Pending next = std::move(pending_.value());
    pending_.reset();
    log_.standing(next.lines);
    const std::string summary = fmt::format("{}: {}", next.routed->engine, next.routed->routing.summary());
    updater_.begin(next.routed, options_.staging);

    // From here on a failure must not turn into a refusal, since the tables are written.
    if (!next.routed->is_remnant) {
        last_good_ = next.routed;
        has_reached_last_good_ = false;
    }
    drained_ = std::move(next.drained);
    held_ = std::move(next.held);
    {
        const std::lock_guard lock(installed_mutex_);
        installed_ = next.routed;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - next.start;
    osm_log(&osm_.log, OSM_LOG_INFO, "ibweave: %.3000s; %.3f s\n", summary.c_str(), taken.count());
}

bool SubnetRouter::update() {
    try {
        return updater_.go_on();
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
    status_ = {};
    status_.last_sweep = std::time(nullptr);
    status_.engine = printable(other_engine);
    status_.fallback = fmt::format("{} routes, unverified{}{}", status_.engine,
                                   refusals_.empty() ? "" : ", since ", refusals_);
    refusals_.clear();
    if (reporter_.is_wanted()) reporter_.publish(status_);
}

void SubnetRouter::after_sweep() {
    updater_.trees().note_all_built(osm_.subn);
    const bool has_changed = update();
    const std::shared_ptr<const RoutedFabric> routed = installed();
    bool has_news = false;
    {
        const SubnetLock lock(osm_);
        has_news = links_.has_news(routed->fabric, inactive_cables(osm_, routed->fabric)) ||
                   (routed->request.qos && has_gained_vls(osm_, routed->fabric));
    }
    conclude(has_news);
    // OpenSM has written its dump files before these stages.
    if (has_changed) osm_dump_all(&osm_);
}

void SubnetRouter::conclude(bool must_sweep_again) {
    constexpr unsigned kPromptSweeps = 3;
    constexpr std::chrono::seconds kPause(10);
    try {
        updater_.complete_multicast();
    } catch (const Interruption& failure) {
        log_.error("multicast", "is incomplete", failure.what());
        must_sweep_again = true;
    }
    if (installed() == last_good_) has_reached_last_good_ = updater_.is_finished();
    report();
    std::optional<Alarm::Time> due = links_.next_release();
    if (!must_sweep_again && updater_.is_finished()) {
        sweeps_asked_in_a_row_ = 0;
    } else if (++sweeps_asked_in_a_row_ <= kPromptSweeps) {
        ask_for_sweep(osm_);
    } else {
        due = std::min(due.value_or(Alarm::Time::max()), std::chrono::steady_clock::now() + kPause);
    }
    next_sweep_.set(due);
    write_host_order();
}

void SubnetRouter::report() {
    const std::string refusals = std::exchange(refusals_, {});
    if (!reporter_.is_wanted()) return;
    const std::shared_ptr<const RoutedFabric> routed = installed();
    status_.last_sweep = std::time(nullptr);
    status_.in_force = updater_.is_finished();
    status_.last_change = updater_.last_change();
    status_.fallback = refusals.empty() ? routed->routing.fallback : refusals;
    describe_routing(*routed, held_, drained_, status_);
    reporter_.publish(status_);
}

void SubnetRouter::write_host_order() {
    if (!last_good_ || osm_.subn.opt.dump_files_dir == nullptr) return;
    std::string text = host_order_text(last_good_->fabric, last_good_->routing.host_order);
    if (text == written_order_) return;
    written_order_ = std::move(text);
    write_file(std::filesystem::path(osm_.subn.opt.dump_files_dir) / kHostOrderName, written_order_);
}

}  // namespace ibweave
