#include "manager/chooser.h"

#include "analysis/verify/judgement.h"
#include "base/counts.h"
#include "fabric/ndr.h"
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

// Files that have never been read say what the tables in force were made for.
void keep_unknown_roles(const OperatorFiles& files, const Previous& previous, Steered& steered) {
    if (previous.state != nullptr && files.has_unknown_roles())
        steered.request.roles = previous.state->roles.matched(FabricMatch(previous.fabric, steered.fabric));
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
        for (std::string& line : judgement.lines())
            lines.push_back({std::move(line), !is_safe(routed, judgement)});
    }
    if (const std::string doubt = doubt_on_ndr(routed.fabric); !doubt.empty())
        lines.push_back({fmt::format("warning: {}; {}", doubt, kNdrRemedy), true});
    for (const std::string& line : routing.all_warnings()) lines.push_back({"warning: " + line});
    for (const std::string& line : routing.advice) lines.push_back({"note: " + line});
}

// While the engine's tables cannot be sent safely, faults are still repaired.
Routing route_guarded(const Steered& steered, const Engine& engine, const ForwardingTables& tables,
                      const Previous* previous) {
    try {
        const GivenTables given{GivenTables::Use::Guard, {tables}};
        return route(steered.fabric, engine, steered.request, previous, &given);
    } catch (const Error& obstacle) {
        if (previous == nullptr) throw;
        Request request = steered.request;
        request.wish = Wish::Keep;
        Routing routing = route(steered.fabric, engine, request, previous);
        routing.is_given = true;
        routing.state.is_kept = false;
        routing.fallback =
            fmt::format("the tables of {} are held back, and the routes in force only repaired: {}",
                        engine.name, obstacle.what());
        routing.warnings.push_back(routing.fallback);
        return routing;
    }
}

}  // namespace

void Chooser::take(event::FilesRead read) {
    const auto keep_last_good = [](auto& file, auto& before) {
        if (!file.contents && file.path == before.path) file.contents = std::move(before.contents);
    };
    OperatorFiles::for_each(keep_last_good, read.files, files_);
    files_ = std::move(read.files);
    if (read.state) stored_ = std::move(read.state);
    if (read.drains) stored_drains_ = std::move(read.drains);
}

void Chooser::take(Order order) {
    order_ = std::move(order);
    has_routed_for_order_ = false;
}

void Chooser::end_order(std::string fault) {
    if (order_ && has_routed_for_order_)
        last_order_ = {std::exchange(order_, std::nullopt)->number, std::move(fault)};
}

void Chooser::end_change() {
    drains_.note_target(*aimed_, {}, true);
    end_order("");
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
    order_.reset();
}

// The drain file has a memory, which the other files do not need.
Steered Chooser::steer_by_files(const Fabric& fabric, const Request& request, Warnings& warnings) {
    OperatorFiles others = files_;
    others.drain = {};
    try {
        Steered steered = steer(fabric, request, others, warnings);
        ignored_lines_ = warnings;
        drains_.follow_file(files_.drain, fabric, warnings);
        usable_files_ = std::move(others);
        limit_passed_.clear();
        return steered;
    } catch (const Error& failure) {
        limit_passed_ = failure.what();
        return steer(fabric, request, usable_files_, warnings);
    }
}

void Chooser::steer_off_parts(const event::RouteNow& now, const InForce* held, Time time, Steered& steered,
                              Target& target) {
    if (held != nullptr && !aimed_) {
        for (const std::string& line : drains_.take_over(*held, now.fabric, now.engine, steered.request))
            target.lines.push_back({"warning: " + line, true});
    }
    drains_.name_marked_parts(now.fabric);
    if (order_ && !has_routed_for_order_) {
        for (const Drain& drain : order_->drain) drains_.add(drain);
        for (const Drain& drain : order_->undrain) drains_.remove(drain);
        for (const PortKey& end : order_->release) watch_.release(end);
    }
    watch_.excuse(drains_.ends());
    target.suppressed = watch_.review(now.fabric, now.inactive, measures_.drained, time, target.lines);
    if (!drains_.all().empty()) steered.fabric = with_drained(steered.fabric, drains_.all());
    if (!target.suppressed.empty()) steered.fabric = with_unhealthy(steered.fabric, target.suppressed);
    if (held != nullptr) keep_needed_cables(held->hindrances, steered.fabric);
}

bool Chooser::is_repeat(const Steered& steered, const event::RouteNow& now, const InForce* held) const {
    if (held == nullptr || !reached_ || reached_ != aimed_ || reached_->routing.is_intermediate) return false;
    if (order_ && (order_->rebalances || order_->restore)) return false;
    const Tables& tables = reached_->routing.tables;
    return reached_->engine.name == now.engine.name && reached_->request == steered.request &&
           reached_->fabric.plan() == steered.fabric.plan() && hindrances_ == lasting(held->hindrances) &&
           tables.unicast == held->tables.unicast && (!now.guarded || *now.guarded == tables.unicast) &&
           tables.sl2vl == held->maps_toward(steered.fabric, tables.sl2vl);
}

Routing Chooser::route_as_ordered(const event::RouteNow& now, const Steered& steered,
                                  const Previous* previous) {
    Request request = steered.request;
    if (now.guarded) return route_guarded(steered, now.engine, *now.guarded, previous);
    if (order_) request.allowed_dark_pairs = order_->allowed_dark_pairs;
    try {
        if (order_ && order_->restore)
            return route_saved(steered.fabric, now.engine, request, previous, *order_->restore);
    } catch (const Error& failure) {
        end_order(failure.what());
        request.allowed_dark_pairs = 0;
    }
    const bool are_ours =
        previous != nullptr && previous->state != nullptr && previous->state->engine == now.engine.name;
    if (options_.keeps_routes && !are_ours) request.wish = Wish::Keep;
    if (order_ && order_->rebalances) request.wish = Wish::Rebalance;
    return route(steered.fabric, now.engine, request, previous);
}

void Chooser::route_for(const event::RouteNow& now, const InForce* held, Time time, Target& target) {
    Warnings warnings;
    if (stored_drains_)
        drains_.recall(drain_record_in(*std::exchange(stored_drains_, std::nullopt), warnings));
    Steered steered{now.fabric,
                    {.options = options_,
                     .qos = now.qos,
                     .configured_sl2vl = now.configured_sl2vl,
                     .partitions = now.partitions}};
    // Here the option counts only for tables that are taken over, and the routing state carries it on.
    steered.request.options.keeps_routes = false;
    if (now.guarded) {
        // That engine reads the GUID files itself, and knows nothing of the others.
        steered.request.options.lanes = PathSlScheme::None;
        watch_.note_lost_parts(now.fabric, target.lines);
        const Drains ended = std::exchange(drains_, {});
        for (const Drain& drain : ended.all())
            warnings.push_back(fmt::format("{} was drained, but {} knows no drain; do not pull it",
                                           drain.name, now.engine.name));
    } else {
        steered.request.diversions = measures_.diversions;
        Warnings of_files;
        steered = steer_by_files(now.fabric, steered.request, of_files);
        std::ranges::move(of_files, std::back_inserter(warnings));
        steer_off_parts(now, held, time, steered, target);
    }
    has_routed_for_order_ = true;
    if (order_ && now.guarded) end_order("another engine routes now");
    target.purpose = order_ ? order_->words : aimed_ ? "" : "took over";

    std::optional<Origin> origin;
    if (held != nullptr && aimed_) origin.emplace(reached_.get(), aimed_.get(), *held);
    if (held != nullptr && !aimed_) origin.emplace(stored_, now.fabric, *held, warnings);
    if (origin && !now.guarded) keep_unknown_roles(files_, origin->previous(), steered);
    std::ranges::copy(file_faults(), std::back_inserter(warnings));
    for (const std::string& line : warnings) target.lines.push_back({"warning: " + line, true});

    target.is_new = !is_repeat(steered, now, held);
    if (target.is_new) {
        Routing routing = route_as_ordered(now, steered, origin ? &origin->previous() : nullptr);
        drains_.excuse_gaps(steered.fabric, routing);
        hindrances_ = held != nullptr ? lasting(held->hindrances) : Hindrances{};
        aimed_ = std::make_shared<RoutedFabric>(RoutedFabric{std::move(steered.fabric), now.engine,
                                                             std::move(steered.request), std::move(routing)});
    }
    drains_.note_target(*aimed_, now.inactive, false);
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
        if (now.is_last || now.engine.topology.empty()) end_order(target.refusal);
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
