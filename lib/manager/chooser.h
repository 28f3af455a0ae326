// The phase Routing: from the fabric, the operator's files and what the switches hold to the next target.
#pragma once

#include "manager/cable_watch.h"
#include "manager/standing.h"

namespace ibweave {

struct Target {
    std::shared_ptr<const RoutedFabric> routed;  // null if the engine refuses, and nothing is to be sent
    bool is_new = true;  // if not, the switches hold it already, and its plan is spent
    PartsOutOfUse unused{};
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
    // `held` is null for a fabric that carries no traffic.
    Target choose(const event::RouteNow& now, const InForce* held, Time time);

    // The switches have acknowledged all stages to the last target.
    void note_reached() { reached_ = aimed_; }
    // Healing has set out for these, from the last target.
    void aim_at(std::shared_ptr<const RoutedFabric> healed) { aimed_ = std::move(healed); }
    const std::shared_ptr<const RoutedFabric>& reached() const { return reached_; }
    // Another master or engine has routed.
    void forget_tables();

    std::vector<std::string> file_faults() const;
    CableWatch& watch() { return watch_; }
    const CableWatch& watch() const { return watch_; }

private:
    Steered steer_by_files(const Fabric& fabric, const Request& request, Warnings& warnings);
    bool is_repeat(const Steered& steered, const Engine& engine, const InForce* held) const;
    void route_for(const event::RouteNow& now, const InForce* held, Time time, Target& target);

    RouteOptions options_;
    CableWatch watch_;
    control::Measures measures_;
    OperatorFiles files_;
    OperatorFiles usable_files_;  // the last that passed no limit
    std::string limit_passed_;
    std::optional<StateFile> stored_;

    std::shared_ptr<const RoutedFabric> aimed_;    // the last tables that an engine gave
    std::shared_ptr<const RoutedFabric> reached_;  // the last that were in force
    Hindrances hindrances_;                        // under which the first were chosen
};

}  // namespace ibweave
