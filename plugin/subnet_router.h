// Turns the steps of OpenSM's sweep into the manager's events. It decides nothing. Members may throw;
// entry.cpp keeps that from OpenSM.
#pragma once

#include "plugin/control_loop.h"
#include "plugin/file_watch.h"
#include "plugin/handover.h"
#include "plugin/opensm_surroundings.h"
#include "plugin/order_box.h"
#include "plugin/shadow.h"
#include "plugin/status_writer.h"

namespace ibweave {

class SubnetRouter {
public:
    explicit SubnetRouter(osm_opensm_t& osm);

    // In the order of a sweep. Only route(), guard() and hand_over() run under OpenSM's lock. Where no engine
    // is ours or guarded, the discovery is none of our business.
    void begin_sweep();
    void before_discovery();
    void after_discovery();
    // False, with nothing touched, if the engine refuses. `is_last`: no other engine would route in its
    // place.
    bool route(const Engine& engine, bool is_last);
    // Likewise, for the tables that the engine of that name has just left with OpenSM.
    bool guard(const Engine& engine);
    void hand_over();
    // When OpenSM has sent unicast tables. A reroute from its console ends here.
    void after_routing(bool is_whole_sweep);
    // `unguarded` is why the engine is not guarded, if it should be.
    void after_routing_by(const osm_routing_engine& other, bool is_whole_sweep, const std::string& unguarded);
    void after_sweep();

    void after_state_change();
    // From any thread. Where OpenSM is told not to act on traps, neither do we.
    void note_trap(const ib_mad_notice_attr_t& notice) {
        if (osm_.subn.opt.sweep_on_trap) surroundings_.traps().note(notice);
    }
    // One of the other members has thrown.
    void after_failure() { driver_.handle(event::StepFailed{"see the log"}); }
    // Under OpenSM's lock.
    void build_tree(osm_mgrp_box_t& group);

    // Null until tables have been chosen. Safe from any thread.
    std::shared_ptr<const View> view() const { return driver_.view(); }
    const Options& options() const { return options_; }
    Handover& handover() { return handover_; }
    ControlLoop& control() { return control_; }
    osm_opensm_t& osm() const { return osm_; }
    PluginLog& log() { return log_; }

private:
    void read_files(bool with_state);
    void take_back_handover();
    void end_sweep();
    event::RouteNow routing_event(const Engine& engine, bool is_last);
    void log_routing(Time start);
    void observe();

    osm_opensm_t& osm_;
    PluginLog log_;
    Warnings option_warnings_;
    const Options options_;  // OpenSM reads them only once
    StatusBoard board_;
    StatusWriter status_;
    HistoryKeeper history_;
    OpensmSurroundings surroundings_;
    Driver& driver_;
    Handover handover_;
    Errand<event::FilesRead> reading_;
    bool has_read_files_ = false;      // in this sweep
    std::optional<Time> sweep_began_;  // with its first trap
    Time routes_sent_{};
    ControlLoop control_;
    Shadow shadow_;
    FileWatch file_watch_;
    OrderBox orders_;
};

}  // namespace ibweave
