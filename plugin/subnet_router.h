// What the plugin remembers between sweeps, and what it does at each step of one. Members may throw;
// entry.cpp keeps that from OpenSM.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "plugin/control_loop.h"
#include "plugin/fabric_watch.h"
#include "plugin/reporter.h"
#include "plugin/sweep_requests.h"
#include "plugin/updater.h"

namespace ibweave {

class SubnetRouter {
public:
    explicit SubnetRouter(osm_opensm_t& osm);

    // In the order of a sweep. Only prepare() and install() run under OpenSM's lock.
    void after_discovery();
    // Routes, verifies and fills the hop tables. If it throws, nothing is touched. `is_last`: no other engine
    // would route in its place.
    void prepare(const Engine& engine, bool is_last);
    // Sets out towards what prepare() computed.
    void install();
    // When OpenSM has sent unicast tables. A reroute from its console ends here.
    void after_routing(bool is_whole_sweep);
    void after_routing_by(const char* other_engine);
    // When links are Active.
    void after_sweep();

    // Null before the first install(). Safe from any thread.
    std::shared_ptr<const RoutedFabric> installed() const;
    const Options& options() const { return options_; }
    Updater& updater() { return updater_; }
    Reporter& reporter() { return reporter_; }
    ControlLoop& control() { return control_; }
    osm_opensm_t& osm() const { return osm_; }
    PluginLog& log() { return log_; }

private:
    struct Pending {
        std::shared_ptr<const RoutedFabric> routed;
        std::chrono::steady_clock::time_point start;
        std::vector<LogLine> lines;
        PartsOutOfUse unused;
    };

    std::shared_ptr<const RoutedFabric> route_from_what_is_held(const Fabric& fabric,
                                                                const std::vector<CableId>& inactive,
                                                                const Engine& engine,
                                                                const Request& request) const;
    std::shared_ptr<const RoutedFabric> remnant(const Fabric& fabric) const;
    std::shared_ptr<const RoutedFabric> route_or_keep(const Fabric& fabric,
                                                      const std::vector<CableId>& inactive,
                                                      const Engine& engine, const Request& request,
                                                      bool is_last);
    void set_out_for(const std::shared_ptr<const RoutedFabric>& routed,
                     std::chrono::steady_clock::time_point start);
    bool go_beyond_interim();
    void forget();
    bool update();
    void conclude(bool must_sweep_again);
    std::filesystem::path dump_file(const char* name) const;
    void tell_of_new_tables();

    osm_opensm_t& osm_;
    PluginLog log_;
    Warnings option_warnings_;
    const Options options_;  // OpenSM reads them only once
    FabricWatch watch_;
    WorkloadWatch workload_;
    Updater updater_;

    std::optional<Pending> pending_;
    std::shared_ptr<const RoutedFabric>
        last_good_;  // null unless the switches hold it, or are on the way to it
    bool has_reached_last_good_ = false;
    mutable std::mutex installed_mutex_;
    std::shared_ptr<const RoutedFabric> installed_;
    PartsOutOfUse unused_;
    std::weak_ptr<const RoutedFabric> dumped_;

    Reporter reporter_;
    SweepRequests sweeps_;
    ControlLoop control_;
};

}  // namespace ibweave
