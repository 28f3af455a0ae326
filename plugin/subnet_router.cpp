#include "plugin/subnet_router.h"

#include "formats/contents.h"
#include "frontend/manager_files.h"
#include "frontend/read_files.h"
#include "plugin/hop_tables.h"
#include "plugin/multicast_requests.h"
#include "plugin/port_states.h"
#include "plugin/sighting.h"
#include "plugin/snapshot.h"
#include "plugin/switch_tables.h"

namespace ibweave {
namespace {

std::vector<Guid> members_of(osm_mgrp_box_t& group) {
    std::vector<Guid> members;
    for (cl_list_item_t* item = cl_qlist_head(&group.mgrp_list); item != cl_qlist_end(&group.mgrp_list);
         item = cl_qlist_next(item)) {
        const auto* joined = reinterpret_cast<const osm_mgrp_t*>(reinterpret_cast<const char*>(item) -
                                                                 offsetof(osm_mgrp_t, list_item));
        for (const osm_mcm_port_t* member : items_of<osm_mcm_port_t>(joined->mcm_port_tbl))
            members.push_back(guid_from(member->port->guid));
    }
    return members;
}

// OpenSM raises no event when it hands over, or becomes the master again.
bool takes_over(const osm_opensm_t& osm) {
    return osm.subn.coming_out_of_standby || osm.subn.first_time_master_sweep ||
           osm.subn.sm_state != IB_SMINFO_STATE_MASTER;
}

}  // namespace

SubnetRouter::SubnetRouter(osm_opensm_t& osm)
    : osm_(osm),
      log_(osm.log),
      options_(osm.subn.opt.event_plugin_options != nullptr
                   ? parse_plugin_options(osm.subn.opt.event_plugin_options, option_warnings_)
                   : Options{}),
      board_(osm),
      status_(osm, log_, options_, board_),
      history_(osm, log_),
      surroundings_(osm, log_, board_, history_, options_),
      driver_(surroundings_.driver()),
      handover_(osm),
      control_(osm, log_, options_.control, board_),
      shadow_(log_, board_, history_, control_),
      file_watch_(osm, options_, board_),
      orders_(osm, log_, board_, history_) {}

void SubnetRouter::begin_sweep() {
    orders_.listen(options_.socket);
    for (const std::string& line : option_warnings_) log_.once({"warning: " + line, true});
    // This takes OpenSM's lock, so the trap that has caused the sweep is in the queue by then.
    take_back_handover();
    sweep_began_ = surroundings_.traps().first().value_or(surroundings_.now());
}

void SubnetRouter::before_discovery() {
    constexpr unsigned kMostLooks = 4;
    std::vector<Trap> traps = surroundings_.traps().take();
    for (unsigned looks = 1;; ++looks) {
        driver_.handle(event::SweepStarted{std::move(traps), takes_over(osm_)});
        traps = surroundings_.traps().take();
        if (traps.empty() || looks == kMostLooks) return;
    }
}

void SubnetRouter::read_files(bool with_state) {
    OperatorFiles named =
        OperatorFiles::named(role_files_of(osm_.subn.opt), options_.drain_file, options_.workload_files);
    // Files that are always slow thus count from the next sweep on.
    event::FilesRead late = reading_.take_late_result().value_or(event::FilesRead{named});
    std::optional<event::FilesRead> read =
        reading_.run([named, with_state, port = guid_from(osm_.subn.sm_port_guid),
                      dumped = dump_file(osm_, kStateName), before = file_watch_.before_reading()] {
            before();
            event::FilesRead files{read_what_can_be_read(named)};
            if (!with_state) return files;
            files.state = read_state_file(manager_file(port, kStateEnding));
            if (!files.state) files.state = read_state_file(dumped);
            files.drains = read_state_file(manager_file(port, kDrainsEnding));
            return files;
        });
    const auto blame = [](auto& file) {
        if (!file.path.empty())
            file.fault = fmt::format("{} or another file does not answer in time; check their file system",
                                     printable(file.path));
    };
    if (!read) OperatorFiles::for_each(blame, late.files);
    driver_.handle(read ? std::move(*read) : std::move(late));
    has_read_files_ = true;
}

void SubnetRouter::after_discovery() {
    event::Discovered found{takes_over(osm_)};
    {
        const SubnetLock lock(osm_);
        found.switches = seen_switches(osm_);
        found.top = highest_lid_to_come(osm_);
        found.own_port = guid_from(osm_.subn.sm_port_guid);
        // Discovery has seen what these told.
        surroundings_.traps().take();
    }
    if (found.takes_over) control_.forget();
    driver_.handle(found);
    read_files(found.takes_over);
    driver_.handle(event::MeasuresChosen{control_.after_discovery()});
}

event::RouteNow SubnetRouter::routing_event(const Engine& engine, bool is_last) {
    if (!has_read_files_) read_files(false);
    if (std::optional<Order> order = orders_.take()) {
        if (!order->release.empty()) driver_.handle(event::MeasuresChosen{control_.let_back(order->release)});
        driver_.handle(event::Ordered{std::move(*order)});
    }
    Fabric fabric(snapshot_subnet(osm_));
    std::vector<CableId> inactive = inactive_cables(osm_, fabric);
    PortPartitions partitions = partitions_of(osm_, fabric);
    return {std::move(fabric), std::move(inactive),        engine,
            is_last,           osm_.subn.opt.qos != FALSE, configured_sl2vl_of(osm_.subn.opt),
            std::nullopt,      std::move(partitions)};
}

void SubnetRouter::log_routing(Time start) {
    const RoutedFabric& routed = *view()->target;
    const std::chrono::duration<double> taken = surroundings_.now() - start;
    log_.write(
        {fmt::format("{}: {}; {:.3f} s", routed.engine.name, routed.routing.summary(), taken.count())});
}

bool SubnetRouter::route(const Engine& engine, bool is_last) {
    const Time start = surroundings_.now();
    if (!osm_.no_fallback_routing_engine) {
        log_.once(
            {"warning: should ibweave refuse or fail to load, OpenSM routes with minhop, which can deadlock; "
             "end routing_engine with no_fallback"});
    }
    event::RouteNow now = routing_event(engine, is_last);
    const Fabric fabric = now.fabric;
    bool has_routed = false;
    write_hop_tables_during([&] { has_routed = driver_.handle(std::move(now)); }, osm_, fabric,
                            options_.routing.threads);
    if (!has_routed) return false;
    control_.let_act(true);
    log_routing(start);
    return true;
}

bool SubnetRouter::guard(const Engine& engine) {
    const Time start = surroundings_.now();
    control_.let_act(false);
    event::RouteNow now = routing_event(engine, true);
    now.guarded = read_forwarding_tables(osm_, now.fabric, &osm_switch_t::new_lft);
    if (!driver_.handle(std::move(now))) return false;
    log_routing(start);
    return true;
}

void SubnetRouter::hand_over() {
    handover_.begin(*view());
}

void SubnetRouter::take_back_handover() {
    const SubnetLock lock(osm_);
    handover_.restore();
}

void SubnetRouter::after_routing(bool is_whole_sweep) {
    event::MaySend sent{.is_first_sweep = osm_.subn.first_time_master_sweep != FALSE,
                        .is_last_step = !is_whole_sweep};
    if (driver_.standing().phase == Phase::Routing) {
        const std::shared_ptr<const View> handed_over = view();
        const SubnetLock lock(osm_);
        sent.missed = handover_.end(*handed_over);
        sent.without_vl_table = handover_.first_without_vl_table();
        sent.is_sweep_due = osm_.subn.force_heavy_sweep != FALSE;
        sent.traps = surroundings_.traps().take();
    }
    driver_.handle(std::move(sent));
    surroundings_.take_has_written();
    if (!is_whole_sweep) end_sweep();
}

void SubnetRouter::after_routing_by(const osm_routing_engine& other, bool is_whole_sweep,
                                    const std::string& unguarded) {
    routes_sent_ = surroundings_.now();
    take_back_handover();
    control_.let_act(false);
    if (!unguarded.empty()) log_.once({unguarded, true});
    board_.note_unguarded(unguarded);
    driver_.handle(event::OtherEngineRouted{other.name});
    if (!is_whole_sweep) observe();
}

void SubnetRouter::observe() {
    has_read_files_ = false;
    const Time began = std::exchange(sweep_began_, std::nullopt).value_or(routes_sent_);
    const SubnetLock lock(osm_);
    // With no sweep due, this one has seen what they told.
    if (!osm_.subn.force_heavy_sweep) surroundings_.traps().take();
    if (osm_.routing_engine_used == nullptr) return;
    Sighting sighting = sight(osm_, *osm_.routing_engine_used);
    sighting.request.options = options_.routing;
    sighting.began = began;
    sighting.sent = routes_sent_;
    shadow_.observe(std::move(sighting));
}

void SubnetRouter::after_sweep() {
    event::LinksActive end{.had_timeouts = osm_.subn.subnet_initialization_error != FALSE};
    const Standing standing = driver_.standing();
    if (standing.phase == Phase::Observing) return observe();
    if (standing.target && standing.phase != Phase::Reading) {
        const Fabric& fabric = standing.target->fabric;
        const SubnetLock lock(osm_);
        end.inactive = inactive_cables(osm_, fabric);
        end.has_gained_vls = standing.target->request.qos && has_gained_vls(osm_, fabric);
        end.groups = multicast_groups(osm_);
    }
    driver_.handle(std::move(end));
    end_sweep();
    // OpenSM has written its dump files before these stages.
    if (surroundings_.take_has_written()) osm_dump_all(&osm_);
}

void SubnetRouter::end_sweep() {
    has_read_files_ = false;
    const Standing standing = driver_.standing();
    const bool is_in_force = standing.phase == Phase::Settled && !standing.target->is_refused;
    control_.note_in_force(is_in_force ? standing.target : nullptr);
    if (is_in_force && mode_of(*standing.target) != Mode::Routing) shadow_.compare_with(standing.target);
    status_.await_files();
}

void SubnetRouter::after_state_change() {
    if (osm_.subn.sm_state != IB_SMINFO_STATE_MASTER) driver_.handle(event::BecameStandby{});
}

void SubnetRouter::build_tree(osm_mgrp_box_t& group) {
    osm_purge_mtree(&osm_.sm, &group);
    driver_.handle(event::TreeWanted{static_cast<Lid>(group.mlid), members_of(group)});
}

}  // namespace ibweave
