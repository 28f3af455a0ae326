#include "plugin/control_loop.h"

#include <ctime>

#include "base/counts.h"
#include "plugin/perfmgr_events.h"
#include "plugin/requests.h"

namespace ibweave {
namespace {

using RealSeconds = std::chrono::duration<double>;

double steady_seconds() {
    return RealSeconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

ControlLoop::ControlLoop(osm_opensm_t& osm, PluginLog& log, const control::ControlOptions& options,
                         StatusBoard& board)
    : osm_(osm),
      log_(log),
      options_(options),
      board_(board),
      // Long enough for a poll's timeouts, and well short of the next.
      quiet_seconds_(std::clamp(perfmgr_period(osm.subn.opt) / 4.0, 0.25, 5.0)),
      controller_(options) {
    status_.mode = options.words();
    if (options.is_on) board_.publish(status_);
}

void ControlLoop::note(const counters::Report& report) noexcept {
    if (!options_.is_on) return;
    try {
        const std::lock_guard lock(polls_mutex_);
        const std::optional<double> was_due = polls_.due(quiet_seconds_);
        const double now = steady_seconds();
        polls_.add(report, now);
        if (!was_due || polls_.due(quiet_seconds_) <= now) set_alarm();
    } catch (const std::exception& failure) {
        log_.error("the controller", "misses a port's counters", failure.what());
    }
}

void ControlLoop::set_alarm() {
    if (const std::optional<double> due = polls_.due(quiet_seconds_))
        alarm_.set(Alarm::Time(std::chrono::ceil<Alarm::Time::duration>(RealSeconds(*due))));
}

void ControlLoop::take_poll() noexcept {
    try {
        std::unique_lock lock(polls_mutex_);
        const std::optional<counters::PollCollector::Poll> poll =
            polls_.take(steady_seconds(), quiet_seconds_);
        set_alarm();
        lock.unlock();
        if (!poll || osm_exit_flag != 0) return;
        osm_.subn.sm_state == IB_SMINFO_STATE_MASTER ? observe(*poll) : drop_measures();
    } catch (const std::exception& failure) {
        log_.error("the controller", "skips a poll", failure.what());
    }
    log_.flush();
}

void ControlLoop::observe(const counters::PollCollector::Poll& poll) {
    const std::lock_guard lock(mutex_);
    const std::shared_ptr<const RoutedFabric> routed = in_force_;
    if (!routed) return;
    const Sides sides(routed->fabric);
    const counters::Activity activity = activity_of(sides, poll);
    const control::Observation observation{sides, activity, routed->routing.tables.unicast,
                                           routed->routing.state.rule, obstacle_};
    control::Outlook outlook = controller_.observe(observation);
    if (outlook.measures != wanted_) {
        wanted_ = std::move(outlook.measures);
        in_force_.reset();
        ask_for_sweep(osm_);
    }
    for (const control::Action& action : outlook.actions) log_.write({"the controller " + action.text()});
    describe_control(observation, outlook, status_);
    for (std::string& measure :
         status_.remedies[control::kRemedyNames[raw(control::Remedy::Throttle)]].in_force)
        measure += throttling_reach_.empty() ? " (not sent yet)" : " (" + throttling_reach_ + ")";
    status_.last_poll = std::time(nullptr);
    board_.publish(status_);
}

control::Measures ControlLoop::after_discovery() {
    if (options_.is_on && perfmgr_period(osm_.subn.opt) == 0)
        log_.once(
            {"warning: --control gets no counters; set `perfmgr TRUE` in opensm.conf, and restart opensm",
             true});
    const std::lock_guard lock(mutex_);
    of_sweep_ = wanted_;
    obstacle_ = obstacle_to_throttling(osm_.subn.opt);
    marking_.set(osm_.subn.opt, of_sweep_.throttles);
    return of_sweep_;
}

void ControlLoop::note_in_force(std::shared_ptr<const RoutedFabric> routed) {
    const HardMarking marking = of_sweep_.throttles ? count_hard_marking(osm_) : HardMarking{};
    const std::lock_guard lock(mutex_);
    if (options_.is_on) in_force_ = of_sweep_ == wanted_ ? std::move(routed) : nullptr;
    const std::string reach = of_sweep_.throttles
                                  ? fmt::format("{} of {} took the setting", marking.taken,
                                                counted(marking.switches, "switch", "switches"))
                                  : "";
    if (std::exchange(throttling_reach_, reach) != reach && !reach.empty())
        log_.write({"the controller throttles: " + reach, marking.taken < marking.switches});
    if (of_sweep_.throttles && marking.taken == 0)
        obstacle_ = reach + "; check that they offer congestion control";
}

void ControlLoop::note_observed(std::shared_ptr<const RoutedFabric> routed) {
    const std::lock_guard lock(mutex_);
    if (options_.is_on && !may_act_) in_force_ = std::move(routed);
}

void ControlLoop::let_act(bool may_act) {
    std::unique_lock lock(mutex_);
    if (std::exchange(may_act_, may_act) == may_act) return;
    lock.unlock();
    forget();
}

control::Measures ControlLoop::let_back(const std::vector<PortKey>& ends) {
    const std::lock_guard lock(mutex_);
    for (const PortKey& end : ends) {
        controller_.let_back(end);
        std::erase(wanted_.drained, end);
        std::erase(of_sweep_.drained, end);
    }
    return of_sweep_;
}

void ControlLoop::forget() {
    drop_measures();
    of_sweep_ = {};
    marking_.set(osm_.subn.opt, false);
}

void ControlLoop::drop_measures() {
    const std::lock_guard lock(mutex_);
    if (!options_.is_on) return;
    control::ControlOptions options = options_;
    if (!may_act_) options.allows = {};
    status_.mode = options.words();
    controller_ = control::Controller(options);
    wanted_ = {};
    in_force_.reset();
    status_.root_count = 0;
    status_.roots.clear();
    for (auto& [name, remedy] : status_.remedies) remedy = {{}, {}, std::move(remedy.actions)};
    board_.publish(status_);
}

}  // namespace ibweave
