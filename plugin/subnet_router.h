// What the plugin remembers between sweeps, and what it does in each callback. Members may throw;
// entry.cpp keeps that from OpenSM.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include "engines/registry.h"
#include "pipeline/routing_memory.h"
#include "plugin/log.h"

namespace ibweave {

class SubnetRouter {
public:
    explicit SubnetRouter(osm_opensm_t& osm) : osm_(osm), log_(osm.log) {}

    // Routes, verifies and fills the hop tables. If it throws, nothing is touched.
    void prepare(const Engine& engine);
    // Writes what prepare() computed into the forwarding tables.
    void install();
    // For when OpenSM has let go of its lock: path queries should not wait for a disk.
    void write_host_order();
    void build_multicast_tree(osm_mgrp_box_t& group);

    // Null before the first install(). Safe from any thread.
    std::shared_ptr<const RoutedFabric> installed() const;
    osm_opensm_t& osm() const { return osm_; }
    const PluginLog& log() const { return log_; }

private:
    struct Pending {
        std::shared_ptr<const RoutedFabric> routed;
        std::chrono::steady_clock::time_point start;
        std::vector<LogLine> lines;
        // Set when `routed` is the last good routing, for a fabric that has changed since.
        std::optional<std::pair<Fabric, ForwardingTables>> remnant;
    };

    osm_opensm_t& osm_;
    PluginLog log_;
    std::optional<Pending> pending_;
    std::string written_order_;
    mutable std::mutex installed_mutex_;
    std::shared_ptr<const RoutedFabric> installed_;
    std::optional<analysis::UsedTurns> turns_with_multicast_;
};

}  // namespace ibweave
