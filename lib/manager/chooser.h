// The phase Routing: from the fabric, the operator's files and what the switches hold to the next target.
#pragma once

#include "manager/cable_watch.h"
#include "manager/drains.h"
#include "manager/standing.h"

namespace ibweave {

struct Target {
    std::shared_ptr<const RoutedFabric> routed;  // null if the engine refuses, and nothing is to be sent
    bool is_new = true;  // if not, the switches hold it already, and its plan is spent
    std::vector<CableId> suppressed{};
    std::string purpose{};  // if the operator has ordered the change, or we take over
    std::string refusal{};
    bool may_pass = false;  // the refusal came of a failure, such as a lack of memory
    std::vector<LogLine> lines{};
};

class Chooser {
public:
    Chooser(RouteOptions options, const FlapLimits& flaps) : options_(std::move(options)), watch_(flaps) {}

    // A file that could not be read keeps its last good contents.
    void take(event::FilesRead read);
    void take(control::Measures measures) { measures_ = std::move(measures); }
    void take(Order order);
    // `held` is null for a fabric that carries no traffic.
    Target choose(const event::RouteNow& now, const InForce* held, Time time);

    // The switches have acknowledged all stages to the last target.
    void note_reached() { reached_ = aimed_; }
    // The change to the last target is complete, or there was none to make.
    void end_change();
    void note_settled() { drains_.note_settled(*aimed_); }
    // Healing has set out for these, from the last target.
    void aim_at(std::shared_ptr<const RoutedFabric> healed) { aimed_ = std::move(healed); }
    const std::shared_ptr<const RoutedFabric>& reached() const { return reached_; }
    // Another master or engine has routed.
    void forget_tables();

    std::vector<std::string> file_faults() const;
    const std::vector<std::string>& ignored_lines() const { return ignored_lines_; }
    const OrderOutcome& last_order() const { return last_order_; }
    const Drains& drains() const { return drains_; }
    CableWatch& watch() { return watch_; }
    const CableWatch& watch() const { return watch_; }

private:
    Steered steer_by_files(const Fabric& fabric, const Request& request, Warnings& warnings);
    void steer_off_parts(const event::RouteNow& now, const InForce* held, Time time, Steered& steered,
                         Target& target);
    bool is_repeat(const Steered& steered, const event::RouteNow& now, const InForce* held) const;
    Routing route_as_ordered(const event::RouteNow& now, const Steered& steered, const Previous* previous);
    void route_for(const event::RouteNow& now, const InForce* held, Time time, Target& target);
    void end_order(std::string fault);

    RouteOptions options_;
    CableWatch watch_;
    control::Measures measures_;
    OperatorFiles files_;
    OperatorFiles usable_files_;  // the last that passed no limit
    std::string limit_passed_;
    std::vector<std::string> ignored_lines_;
    std::optional<StateFile> stored_, stored_drains_;
    Drains drains_;
    std::optional<Order> order_;  // until its change is complete
    bool has_routed_for_order_ = false;
    OrderOutcome last_order_;

    std::shared_ptr<const RoutedFabric> aimed_;    // the last tables that an engine gave
    std::shared_ptr<const RoutedFabric> reached_;  // the last that were in force
    Hindrances hindrances_;                        // under which the first were chosen
};

}  // namespace ibweave
