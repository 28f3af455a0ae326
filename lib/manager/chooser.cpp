#include "manager/chooser.h"

#include "analysis/verify/judgement.h"
#include "base/counts.h"
#include "manager/failure_words.h"
#include "pipeline/surviving_routes.h"

namespace ibweave {
namespace {

// Where the entries in force come from: our last routings or, after a restart, the stored state.
class Origin {
public:
    Origin(const RoutedFabric* reached, const RoutedFabric* aimed, const InForce& held) {
        if (reached != nullptr && reached != aimed) other_.emplace(aimed->as_previous());
        previous_.emplace((reached != nullptr ? reached : aimed)->as_previous());
        link(held);
    }

    Origin(const std::optional<StateFile>& file, const Fabric& fabric, const InForce& held,
           Warnings& warnings) {
        if (file) stored_ = state_for(held.tables.unicast, *file, fabric, warnings);
        previous_.emplace(
            Previous{stored_ ? stored_->fabric : fabric, held.tables, stored_ ? &stored_->state : nullptr});
        if (stored_ && stored_->state.is_unfinished)
            other_.emplace(
                Previous{stored_->fabric, held.tables, stored_->earlier ? &*stored_->earlier : nullptr});
        link(held);
    }

    Origin(const Origin&) = delete;
    Origin& operator=(const Origin&) = delete;

    const Previous& previous() const { return *previous_; }

private:
    void link(const InForce& held) {
        previous_->in_force = &held;
        previous_->unfinished = other_ ? &*other_ : nullptr;
    }

    std::optional<StoredState> stored_;
    std::optional<Previous> previous_, other_;
};

// A file that has never been read says what the tables in force were made for.
void keep_what_is_unknown(const OperatorFiles& files, const Previous& previous, Steered& steered) {
    if (previous.state == nullptr || !(files.has_unknown_roles() || files.drain.is_unknown())) return;
    const FabricMatch is(previous.fabric, steered.fabric);
    if (files.has_unknown_roles()) steered.request.roles = previous.state->roles.matched(is);
    std::vector<CableId> drained;
    for (ChannelId id{0}; id < is.channels.size() && files.drain.is_unknown(); ++id) {
        if (is.channels[id] != kNone && previous.fabric.channels()[id].joins_switches() &&
            !previous.fabric.cable_of(id).healthy)
            drained.push_back(steered.fabric.channels()[is.channels[id]].cable);
    }
    if (!drained.empty()) steered.fabric = with_unhealthy(steered.fabric, drained);
}

// A drained or suppressed cable serves on where the only other way is through a switch that takes no table.
void keep_needed_cables(const Hindrances& hindrances, Fabric& fabric) {
    if (hindrances.fixed.empty()) return;
    FabricPlan plan = fabric.plan();
    const SwitchGraph without_fixed = SwitchGraph::usable(fabric, hindrances.fixed);
    for (const Link& link : without_fixed.all_links()) {
        Cable& cable = plan.cables[fabric.channels()[link.channel].cable];
        cable.is_needed = !cable.healthy;
    }
    fabric = Fabric(std::move(plan));
}

// Inactive cables bear only on the way to the tables.
Hindrances lasting(Hindrances hindrances) {
    hindrances.inactive.clear();
    return hindrances;
}

// With unknown entries or maps, the verdict is not that of the switches.
void add_verdict(const RoutedFabric& routed, const InForce* held, std::vector<LogLine>& lines) {
    const Routing& routing = routed.routing;
    if (held == nullptr || !held->has_unknowns_for(routing.state.layers)) {
        const Judgement judgement = judge(routed.fabric, routing.tables, routing.verdict);
        for (std::string& line : judgement.lines()) lines.push_back({std::move(line), !judgement.passes()});
    }
    for (const std::string& line : routing.all_warnings()) lines.push_back({"warning: " + line});
    for (const std::string& line : routing.advice) lines.push_back({"note: " + line});
}

}  // namespace

void Chooser::take(event::FilesRead read) {
    const auto keep_last_good = [](auto& file, auto& before) {
        if (!file.contents && file.path == before.path) file.contents = std::move(before.contents);
    };
    OperatorFiles::for_each(keep_last_good, read.files, files_);
    files_ = std::move(read.files);
    if (read.state) stored_ = std::move(read.state);
}

std::vector<std::string> Chooser::file_faults() const {
    std::vector<std::string> faults;
    const auto add = [&](const auto& file) {
        if (!file.fault.empty())
            faults.push_back(fmt::format("{} {}: {}", file.option,
                                         file.contents ? "stands as it was last read" : "is not in use yet",
                                         file.fault));
    };
    OperatorFiles::for_each(add, files_);
    if (!limit_passed_.empty()) faults.push_back("the files stand as they were last read: " + limit_passed_);
    return faults;
}

void Chooser::forget_tables() {
    aimed_.reset();
    reached_.reset();
    stored_.reset();
    measures_ = {};
}

Steered Chooser::steer_by_files(const Fabric& fabric, const Request& request, Warnings& warnings) {
    try {
        Steered steered = steer(fabric, request, files_, warnings);
        usable_files_ = files_;
        limit_passed_.clear();
        return steered;
    } catch (const Error& failure) {
        limit_passed_ = failure.what();
        return steer(fabric, request, usable_files_, warnings);
    }
}

bool Chooser::is_repeat(const Steered& steered, const Engine& engine, const InForce* held) const {
    if (held == nullptr || !reached_ || reached_ != aimed_ || reached_->routing.is_intermediate) return false;
    const Tables& tables = reached_->routing.tables;
    return reached_->engine.name == engine.name && reached_->request == steered.request &&
           reached_->fabric.plan() == steered.fabric.plan() && hindrances_ == lasting(held->hindrances) &&
           tables.unicast == held->tables.unicast &&
           tables.sl2vl == held->maps_toward(steered.fabric, tables.sl2vl);
}

void Chooser::route_for(const event::RouteNow& now, const InForce* held, Time time, Target& target) {
    Warnings warnings;
    target.unused.suppressed = watch_.review(now.fabric, now.inactive, measures_.drained, time, target.lines);
    const Request request{.options = options_,
                          .qos = now.qos,
                          .configured_sl2vl = now.configured_sl2vl,
                          .diversions = measures_.diversions};
    Steered steered = steer_by_files(now.fabric, request, warnings);
    target.unused.drained = steered.drained;
    if (!target.unused.suppressed.empty())
        steered.fabric = with_unhealthy(steered.fabric, target.unused.suppressed);

    std::optional<Origin> origin;
    if (held != nullptr && aimed_) origin.emplace(reached_.get(), aimed_.get(), *held);
    if (held != nullptr && !aimed_) origin.emplace(stored_, now.fabric, *held, warnings);
    if (origin) keep_what_is_unknown(files_, origin->previous(), steered);
    if (held != nullptr) keep_needed_cables(held->hindrances, steered.fabric);
    std::ranges::copy(file_faults(), std::back_inserter(warnings));
    for (const std::string& line : warnings) target.lines.push_back({"warning: " + line, true});

    target.is_new = !is_repeat(steered, now.engine, held);
    if (target.is_new) {
        Routing routing =
            route(steered.fabric, now.engine, steered.request, origin ? &origin->previous() : nullptr);
        hindrances_ = held != nullptr ? lasting(held->hindrances) : Hindrances{};
        aimed_ = std::make_shared<RoutedFabric>(RoutedFabric{std::move(steered.fabric), now.engine,
                                                             std::move(steered.request), std::move(routing)});
    }
    target.routed = aimed_;
}

Target Chooser::choose(const event::RouteNow& now, const InForce* held, Time time) {
    Target target;
    try {
        route_for(now, held, time, target);
    } catch (const Refusal& refusal) {
        target.refusal = refusal.what();
    } catch (const std::exception& failure) {
        target.refusal = reason_of(failure);
        target.may_pass = true;
    }
    if (!target.routed) {
        target.lines.push_back({fmt::format("{} refuses: {}", now.engine.name, target.refusal), true});
        // An engine for one topology leaves the fabric to the next in the list, if there is one.
        if (!aimed_ || held == nullptr || !(now.is_last || now.engine.topology.empty())) return target;
        target.routed = std::make_shared<RoutedFabric>(surviving_routes(*aimed_, now.fabric, *held));
        target.is_new = true;
        target.lines.push_back(
            {fmt::format("{} keeps what is left of the last good tables, which leaves {} without a route",
                         now.engine.name,
                         counted(target.routed->routing.verdict.hosts.lost_pairs, "host pair")),
             true});
    }
    add_verdict(*target.routed, held, target.lines);
    return target;
}

}  // namespace ibweave
