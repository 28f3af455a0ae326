#include "manager/manager.h"

#include <algorithm>
#include <climits>

#include "base/counts.h"
#include "fabric/names.h"
#include "manager/failure_words.h"
#include "routing/update/turn_layers.h"

namespace ibweave {
namespace {

// For growing_pause().
constexpr unsigned kFirstPause = 2, kLongestPause = UINT_MAX;
// From intermediate tables to the next choice. A cable that is being reseated is back by then.
constexpr std::chrono::seconds kQuietBeforeBalance(30);

bool joins_switches(const FabricPlan& plan, CableId id) {
    return plan.nodes[plan.cables[id].a.node].kind == NodeKind::Switch &&
           plan.nodes[plan.cables[id].b.node].kind == NodeKind::Switch;
}

std::string switch_list(const Fabric& fabric, const std::vector<SwitchId>& switches) {
    const std::string first = switch_name(fabric, switches.front());
    return switches.size() == 1 ? first
                                : fmt::format("{} and {}", first,
                                              counted(switches.size() - 1, "more switch", "more switches"));
}

}  // namespace

std::vector<Command> Manager::on(Event event, Time now) {
    now_ = now;
    commands_.clear();
    try {
        std::visit([this](auto& happened) { on(happened); }, event);
    } catch (const std::exception& failure) {
        commands_.clear();
        if (std::holds_alternative<event::RouteNow>(event)) commands_.emplace_back(command::Refuse{});
        on(event::StepFailed{reason_of(failure)});
    }
    return std::move(commands_);
}

void Manager::on(const event::SweepStarted& start) {
    // The sweep before was cut short while OpenSM sent tables, and never told us what came of that.
    if (phase_ == Phase::Routing && change_ && !change_->is_sweep_over) installed_ = {};
    if (phase_ != Phase::Standby && phase_ != Phase::Observing) enter(Phase::Discovering);
    if (start.takes_over) quiet_.reset();
    note(start.traps);
    begin_healing();
}

void Manager::on(event::FilesRead& read) {
    chooser_.take(std::move(read));
}

void Manager::on(event::Ordered& ordered) {
    log("the operator orders: " + ordered.order.words);
    chooser_.take(std::move(ordered.order));
}

void Manager::on(event::MeasuresChosen& chosen) {
    chooser_.take(std::move(chosen.measures));
}

void Manager::on(const event::Discovered& found) {
    if (found.takes_over) forget_the_switches();
    if (change_) change_->is_sweep_over = true;
    enter(Phase::Reading);
    own_port_ = found.own_port;
    traps_.clear();
    healings_ = 0;
    trees_.note_strangers(installed_.discover(found.switches));
    suspects_.keep_only(found.switches);
    coming_top_ = other_engine_.empty() ? found.top : kNoLid;
    deliver(Errand::Reads, installed_.reads());
}

void Manager::on(const event::RouteNow& now) {
    enter(Phase::Routing);
    refusals_.erase(std::ranges::find(refusals_, now.engine.name, &decltype(refusals_)::value_type::first),
                    refusals_.end());
    if (!installed_.has_all_of(now.fabric)) throw Error("the switches have not been read");
    std::optional<InForce> held;
    if (installed_.carries_traffic()) {
        std::set<Guid> fixed = suspects_.fixed();
        fixed.insert(trees_.deaf().begin(), trees_.deaf().end());
        held = installed_.in_force(now.fabric, now.inactive, fixed, now.qos);
        trees_.describe(now.fabric, *held);
    }

    Target target = chooser_.choose(now, held ? &*held : nullptr, now_);
    commands_.emplace_back(command::Log{std::move(target.lines), true});
    if (!target.refusal.empty()) refusals_.emplace_back(now.engine.name, target.refusal);
    if (target.routed) return set_out_for(target, std::move(held));

    // If all engines refuse, OpenSM ends the sweep without a word to us.
    commands_.emplace_back(command::Refuse{});
    change_.reset();
    enter(Phase::Waiting);
    waiting_for_ = "no engine has routed the fabric";
    if (target.may_pass) ask_for_sweep(growing_pause(kFirstPause + unsettled_sweeps_++));
}

void Manager::set_out_for(const Target& target, std::optional<InForce> held) {
    using Growth = MulticastTrees::Growth;
    const RoutedFabric& routed = *target.routed;
    const Routing& routing = routed.routing;
    View view{target.routed};
    Change change{.began = now_,
                  .needs_sweep = target.may_pass,
                  .purpose = target.purpose,
                  .from = view_ ? view_->target : nullptr,
                  .first_trap = std::exchange(first_trap_, std::nullopt)};
    Growth growth = Growth::Any;
    if (held) view.hindrances = held->hindrances;
    view.has_guessed_maps = held && held->has_guessed_maps_for(routing.state.layers);
    view.has_unknowns = held && held->has_unknowns_for(routing.state.layers);
    if (held && sending_.is_staged) {
        view.start = {std::move(held->tables.unicast),
                      held->maps_toward(routed.fabric, routing.tables.sl2vl)};
        const bool maps_change = view.start->sl2vl != routing.tables.sl2vl;
        // Maps without layers cannot close a loop, and OpenSM has a quicker way to send them.
        if (maps_change && TurnLayers({routed.fabric, *view.start, routing.tables}).count() == 1)
            view.start->sl2vl = routing.tables.sl2vl;
        if (target.is_new) change.plan = &routing.update.plan;
        growth = target.is_new && routing.update.plan.cuts_multicast ? Growth::OffTheCables : Growth::None;
    }
    if (target.is_new && !view.start) last_change_ = {now_, 0, 1};

    auto published = std::make_shared<const View>(std::move(view));
    trees_.adopt(target.routed, published->hindrances, growth);
    view_ = std::move(published);
    change_ = std::move(change);
    suppressed_ = target.suppressed;
    has_lost_cables_ = false;
    other_engine_.clear();
    last_routed_ = now_;
}

void Manager::on(const event::MaySend& sent) {
    if (phase_ != Phase::Routing || !change_) return;
    change_->resends =
        installed_.note_sent(view_->target->fabric, view_->to_send(), view_->hindrances.fixed, sent.missed);
    change_->without_vl_table = sent.without_vl_table;
    change_->is_held_back = sent.is_first_sweep;
    change_->is_sweep_over = sent.is_last_step;
    change_->inactive = view_->hindrances.inactive;
    enter(Phase::Sending);
    note(sent.traps);
    is_sweep_due_ = sent.is_sweep_due;
    store_drains();
    // Wherever the change is cut short, a restart then finds the rule of each entry.
    if (change_->plan != nullptr && !change_->plan->stages.empty() && !view_->target->is_refused)
        commands_.emplace_back(command::Store{view_->target, true, chooser_.reached()});
    go_on();
}

void Manager::on(const event::LinksActive& end) {
    if (phase_ == Phase::Reading) {
        change_.reset();
        enter(Phase::Waiting);
        waiting_for_ = "OpenSM has found no switch to route";
    }
    if (!change_ || change_->is_sweep_over || phase_ == Phase::Routing) return;
    if (!end.had_timeouts) trees_.note_sent(end.groups, {}, false);
    change_->is_held_back = false;
    change_->is_sweep_over = true;
    change_->inactive = end.inactive;
    change_->needs_sweep |=
        chooser_.watch().has_news(view_->target->fabric, end.inactive, now_) || end.has_gained_vls;
    go_on();
}

// One step at a time: each answer leads back here.
void Manager::go_on() {
    Change& change = *change_;
    if (phase_ == Phase::Sending && !change.is_reached) {
        if (send_next_stage()) return;
        if (phase_ == Phase::Sending) arrive();
    }
    if (!change.is_sweep_over) return;
    if (phase_ == Phase::Sending && !trees_.are_grown()) {
        enter(Phase::Multicast);
        commands_.emplace_back(command::SendMulticast{trees_.strangers()});
        return;
    }
    if (phase_ != Phase::Waiting && !std::exchange(change.has_marked, true))
        return deliver(Errand::Marks, installed_.marks_for(chooser_.drains().ends(), suspects_.fixed()));
    conclude();
}

// False if none is left, or the change has halted.
bool Manager::send_next_stage() {
    Change& change = *change_;
    const Fabric& fabric = view_->target->fabric;
    const Stage* stage = change.plan != nullptr && change.next_stage < change.plan->stages.size()
                             ? &change.plan->stages[change.next_stage]
                             : nullptr;
    // A loop must end at once, and taking entries away is safe beside any multicast tree.
    const bool ends_a_loop = stage != nullptr && change.next_stage == 0 && change.plan->begins_with_loop &&
                             stage->kind == Stage::Kind::Blank;
    // The last master's multicast trees are unknown, and must go before OpenSM activates new links.
    const bool must_erase = !change.inactive.empty() && trees_.must_be_cut();
    if (change.is_held_back && !ends_a_loop && !must_erase) return true;
    if (!change.resends.empty()) {
        deliver(Errand::Resends, std::exchange(change.resends, {}));
    } else if (!ends_a_loop && trees_.must_be_cut()) {
        commands_.emplace_back(command::SendMulticast{trees_.strangers()});
    } else if (stage == nullptr) {
        return false;
    } else if (stage->kind == Stage::Kind::Await) {
        if (!change.is_sweep_over) return true;
        const auto is_needed = [&](CableId id) {
            return fabric.plan().cables[id].is_to_be_used() && joins_switches(fabric.plan(), id);
        };
        if (const auto late = std::ranges::find_if(change.inactive, is_needed);
            late != change.inactive.end()) {
            halt(fmt::format("the cable from {} is not Active", cable_name(fabric, *late)));
            return false;
        }
        ++change.next_stage;
        return send_next_stage();
    } else if (is_sweep_due_ && stage->kind == Stage::Kind::Move &&
               (change.stages_sent > 0 || (sending_.heals && !traps_.empty())) &&
               view_->target->routing.update.verdict.dark_pairs == 0) {
        // A repair cannot harm, and pairs that are dark must not wait. But a move may be onto what has just
        // failed.
        change.has_yielded = true;
        halt("another sweep is due, and will go on from here");
        return false;
    } else {
        if (change.stages_sent == 0) {
            for (const std::string& line : view_->target->routing.update.warnings())
                log("warning: " + line, true);
        }
        ++change.next_stage;
        since_ = now_;  // a long change that makes progress is not stuck
        deliver(Errand::Stage, installed_.writes_for(fabric, *stage, view_->target->routing.tables.sl2vl,
                                                     view_->hindrances));
    }
    return true;
}

void Manager::deliver(Errand errand, const std::vector<Packet>& packets) {
    errand_ = errand;
    delivery_ = Delivery(packets, errand == Errand::Reads);
    const bool is_stage = errand == Errand::Stage && !packets.empty();
    if (errand == Errand::Reads && !packets.empty())
        log(fmt::format("reading {} from the switches",
                        counted(packets.size(), "block or map", "blocks and maps")));
    send_round(is_stage && change_->stages_sent++ > 0 ? sending_.pause_ms : 0);
}

void Manager::send_round(unsigned pause_ms) {
    if (delivery_.next_round().empty()) return end_errand();
    commands_.emplace_back(command::Exchange{delivery_.round(), pause_ms});
}

void Manager::on(const event::Replies& answer) {
    note(answer.traps);
    if (healing_) return take_healing_replies(answer);
    std::vector<bool> is_through;
    for (const Packet& packet : delivery_.round())
        is_through.push_back(installed_.note(packet, answer.replies.at(is_through.size())));
    delivery_.note(is_through, answer.replies);
    is_sweep_due_ = answer.is_sweep_due;
    // Directed routes that have died stay dead until the next discovery.
    if (is_sweep_due_ && std::ranges::count(is_through, false) > 0) delivery_.give_up();
    send_round();
}

void Manager::end_errand() {
    const std::vector<Packet> failures = delivery_.failures();
    if (errand_ == Errand::Reads) {
        if (now_ > since_)
            log(fmt::format("read the switches in {:.3f} s",
                            std::chrono::duration<double>(now_ - since_).count()));
        return deliver(Errand::Tests, suspects_.begin_tests(installed_, now_));
    }
    if (errand_ == Errand::Tests) {
        suspects_.end_tests(failures);
        return deliver(Errand::Blanks, installed_.begin_blanking(coming_top_, suspects_.fixed()));
    }
    if (errand_ == Errand::Marks) {
        // No route depends on a mark, and the next sweep tries again.
        const Fabric& fabric = view_->target->fabric;
        if (!failures.empty())
            log(fmt::format("warning: {} did not take the list of its drained ports; keep them plugged in "
                            "during a takeover",
                            switch_name(fabric, fabric.find_switch(failures.front().to))),
                true);
        return go_on();
    }
    for (const Packet& packet : failures) suspects_.note_failure(packet, !is_sweep_due_, now_);
    if (errand_ == Errand::Blanks) return installed_.end_blanking(failures);
    if (!failures.empty()) {
        // Repairs elsewhere wait for the next sweep, so that comes at once. The suspects have pauses of their
        // own.
        unsettled_sweeps_ = 0;
        const Fabric& fabric = view_->target->fabric;
        const Packet& first = failures.front();
        halt(fmt::format("{} {} {}; if that lasts, check the switch",
                         switch_name(fabric, fabric.find_switch(first.to)),
                         delivery_.has_refused(first.to) ? "refused" : "did not acknowledge",
                         first.what == Attribute::Lft ? "its forwarding table" : "an SL2VL table"));
    }
    go_on();
}

void Manager::on(const event::TreeWanted& wanted) {
    try {
        commands_.emplace_back(command::WriteTree{wanted.group, trees_.build(wanted.group, wanted.members)});
    } catch (const Error& failure) {
        log(fmt::format("built no multicast tree: {}", failure.what()), true);
    }
}

void Manager::on(const event::MulticastSent& sent) {
    if (healing_) return take_healing_trees(sent);
    const Fabric& fabric = view_->target->fabric;
    const auto is_news = [&](Guid guid) {
        return !trees_.stale().contains(guid) && fabric.find_switch(guid) != kNone;
    };
    const auto newly_silent = std::ranges::find_if(sent.silent, is_news);
    if (newly_silent != sent.silent.end())
        halt(fmt::format("{} did not acknowledge its multicast table; if that lasts, check the switch",
                         switch_name(fabric, fabric.find_switch(*newly_silent))));
    if (sent.silent.size() != trees_.stale().size()) unsettled_sweeps_ = 0;
    trees_.note_sent(sent.groups, sent.silent, true);
    go_on();
}

void Manager::arrive() {
    change_->is_reached = true;
    trees_.let_grow();
    record_change("changed tables in");
    const std::shared_ptr<const RoutedFabric>& target = view_->target;
    if (target->is_refused) return;
    chooser_.end_change();
    store_drains();
    if (chooser_.reached() == target) return;
    chooser_.note_reached();
    commands_.emplace_back(command::Store{target});
}

void Manager::store_drains() {
    if (chooser_.drains().record() == stored_drains_) return;
    stored_drains_ = chooser_.drains().record();
    commands_.emplace_back(command::StoreDrains{stored_drains_});
}

void Manager::halt(const std::string& cause) {
    enter(Phase::Waiting);
    waiting_for_ = cause;
    log("the change of tables stops at a safe stage: " + cause, true);
    if (!change_->is_reached) record_change("had begun a change of");
}

void Manager::record_change(const char* outcome) {
    const std::shared_ptr<const RoutedFabric> from = std::exchange(change_->from, nullptr);
    const RoutedFabric& target = *view_->target;
    const double seconds = std::chrono::duration<double>(now_ - change_->began).count();
    if (change_->stages_sent > 0) {
        last_change_ = {now_, seconds, change_->stages_sent, target.routing.update.verdict};
        log(fmt::format("{} {}; {:.3f} s", outcome, target.routing.update.summary(), seconds));
    } else {
        if (sending_.is_staged || !from || from == view_->target) return;
        // Not left to the history, since the status needs them too.
        const PlanVerdict figures = unstaged_figures(*from, target);
        if (figures.entries == 0) return;
        last_change_ = {now_, seconds, 1, figures};
    }
    ChangeRecord record =
        record_of(mode_of(target), target, last_change_.figures, last_change_.stages, seconds);
    record.cause = change_->purpose;
    record.is_complete = change_->is_reached;
    if (change_->is_reached && change_->first_trap && record.repaired_pairs > 0)
        record.healing_seconds = std::chrono::duration<double>(now_ - *change_->first_trap).count();
    commands_.emplace_back(command::Record{std::move(record), from, view_->target});
}

// Why the fabric is not settled although the change is complete. Empty if it is.
std::string Manager::loose_end() const {
    const Fabric& fabric = view_->target->fabric;
    const Hindrances& hindrances = view_->hindrances;
    if (!hindrances.fixed.empty())
        return fmt::format("{} did not take its tables, and routes go round it; check the switch",
                           switch_list(fabric, hindrances.fixed));
    if (!hindrances.stale.empty()) return switch_list(fabric, hindrances.stale) + " missed a multicast table";
    const auto& nodes = fabric.plan().nodes;
    const auto node = std::ranges::find(nodes, change_->without_vl_table, &Node::guid);
    if (node == nodes.end()) return "";
    return node_name(*node) +
           " did not acknowledge an SL2VL or VL arbitration table; if that lasts, check it";
}

// At the end of each sweep that we have routed.
void Manager::conclude() {
    if (const std::string cause = phase_ != Phase::Waiting ? loose_end() : ""; !cause.empty()) {
        if (std::exchange(waiting_for_, cause) != cause) log("warning: " + cause, true);
        enter(Phase::Waiting);
    }
    if (phase_ != Phase::Waiting) {
        enter(Phase::Settled);
        waiting_for_.clear();
        suspects_.acquit_all();
        if (!view_->target->is_refused) chooser_.note_settled();
    }
    prepare_healing();
    if (phase_ == Phase::Waiting || change_->needs_sweep)
        return ask_for_sweep(growing_pause(unsettled_sweeps_++));
    unsettled_sweeps_ = 0;
    if (view_->target->routing.is_intermediate) return ask_for_sweep(kQuietBeforeBalance);
    ask_for_sweep(chooser_.file_faults().empty() ? std::nullopt
                                                 : std::optional(growing_pause(kLongestPause)));
}

// And in any case when a suppressed cable is due back.
void Manager::ask_for_sweep(std::optional<std::chrono::seconds> after) {
    std::optional<Time> due = chooser_.watch().next_release();
    if (after == std::chrono::seconds(0)) {
        commands_.emplace_back(command::AskSweep{});
    } else if (after) {
        due = std::min(due.value_or(Time::max()), now_ + *after);
    }
    commands_.emplace_back(command::WakeAt{due});
}

void Manager::on(const event::Timer&) {
    if (phase_ != Phase::Standby) commands_.emplace_back(command::AskSweep{});
}

// Any stage is safe to stop in, and what the switches hold can be read again.
void Manager::on(const event::StepFailed& failed) {
    installed_ = {};
    change_.reset();
    enter(Phase::Waiting);
    waiting_for_ = "a step of the sweep failed: " + failed.reason;
    log(waiting_for_ + "; a later sweep tries again", true);
    ask_for_sweep(growing_pause(kFirstPause + unsettled_sweeps_++));
}

void Manager::on(const event::BecameStandby&) {
    forget_the_switches();
    refusals_.clear();
    enter(Phase::Standby);
}

void Manager::on(const event::OtherEngineRouted& other) {
    forget_the_switches();
    other_engine_ = printable(other.name);
    last_routed_ = now_;
    enter(Phase::Observing);
}

void Manager::forget_the_switches() {
    installed_ = {};
    suspects_ = {};
    trees_ = {};
    chooser_.forget_tables();
    change_.reset();
    view_.reset();
    healer_.reset();
    waiting_for_.clear();
    other_engine_.clear();
}

void Manager::enter(Phase phase) {
    if (std::exchange(phase_, phase) != phase) since_ = now_;
    if (phase == Phase::Probing || phase == Phase::Healing) return;
    healing_.reset();
    if (phase != Phase::Discovering) quiet_.reset();
}

void Manager::log(std::string text, bool is_error) {
    commands_.emplace_back(command::Log{{{std::move(text), is_error}}});
}

Standing Manager::standing() const {
    Standing now{phase_, since_, last_routed_, waiting_for_};
    if (phase_ == Phase::Standby) return now;
    for (const auto& [engine, reason] : refusals_)
        now.refusals += fmt::format("{}{} refuses: {}", now.refusals.empty() ? "" : "; ", engine, reason);
    now.other_engine = other_engine_;
    now.file_faults = chooser_.file_faults();
    now.ignored_lines = chooser_.ignored_lines();
    now.last_order = chooser_.last_order();
    if (!change_) return now;
    now.target = view_->target;
    const bool had_nothing_to_send =
        view_->start && (change_->plan == nullptr || change_->plan->stages.empty());
    now.has_reached_target = change_->is_reached || (had_nothing_to_send && phase_ != Phase::Waiting);
    // With no stage of ours, what is left of the sweep is OpenSM's work, and no change is under way.
    if (phase_ == Phase::Sending && had_nothing_to_send) now.phase = Phase::Routing;
    now.has_unknown_entries = view_->has_unknowns;
    now.has_lost_cables = has_lost_cables_;
    now.unresponsive = view_->hindrances.fixed;
    now.inactive = change_->inactive;
    now.unused = {suppressed_, chooser_.drains().all(), chooser_.drains().unknown_lines()};
    now.lost_switches = chooser_.watch().lost().switches();
    now.lost_cables = chooser_.watch().lost().cables();
    now.last_change = last_change_;
    now.last_healing = last_healing_;
    return now;
}

}  // namespace ibweave
