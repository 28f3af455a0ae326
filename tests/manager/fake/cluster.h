#pragma once

#include <gtest/gtest.h>

#include <climits>

#include "frontend/status_review.h"
#include "tests/manager/fake/mishaps.h"
#include "tests/manager/fake/promises.h"
#include "tests/support/by_name.h"
#include "tests/support/sketch.h"

namespace ibweave::fake {

// A fabric whose manager has settled.
struct Cluster {
    explicit Cluster(FabricPlan plan, const OpensmSetup& setup = {}, unsigned seed = 1)
        : fabric(std::move(plan), seed), opensm(fabric, setup, seed), promises(fabric, opensm) {
        run();
    }

    // As after a trap or a SIGHUP.
    void run(std::chrono::seconds time = std::chrono::seconds(1)) {
        opensm.sweep();
        opensm.run_for(time);
        promises.check_status();
    }

    const Fabric& whole() const { return fabric.whole(); }
    SwitchId named(const std::string& name) const { return switch_named(whole(), name); }
    CableId cable(const std::string& a, const std::string& b) const {
        return whole().channels()[channel_between(whole(), a, b)].cable;
    }
    CableId cable_of(EndpointId host) const {
        return whole().channels()[whole().channel_to(whole().endpoints()[host])].cable;
    }
    Trap trap_of(const std::string& name) const {
        return {whole().endpoints()[whole().switches()[named(name)].self].lid, opensm.now()};
    }
    std::vector<CableId> links() const {
        std::vector<CableId> cables;
        for (const Channel& port : whole().channels()) {
            if (port.joins_switches() && port.from < port.to) cables.push_back(port.cable);
        }
        return cables;
    }
    std::vector<std::vector<Port>> lfts() const {
        std::vector<std::vector<Port>> all;
        for (SwitchId at{0}; at < whole().switches().size(); ++at) all.push_back(fabric.at(at).lft);
        return all;
    }
    double peak() { return opensm.status().peak_load; }
    std::vector<std::string> findings() {
        Status status = opensm.status();
        return review(status, opensm.epoch_seconds(), UINT_MAX, false).findings;
    }
    void expect_balanced_without_dark_pairs(double tolerance = 1) {
        promises.check_settled();
        EXPECT_EQ(promises.dark_sweeps, 0);
        const RoutedFabric& routed = *opensm.view()->target;
        EXPECT_LE(peak(), tolerance * route(routed.fabric, "weave", routed.request).verdict.peak_load);
    }
    void name_files(const std::string& drained, const std::string& compute) {
        opensm.files = OperatorFiles::named({"", compute.empty() ? "" : "cn", "", ""}, "drain", {});
        opensm.files.drain.contents = list_of(drained);
        if (!compute.empty()) opensm.files.compute.contents = list_of(compute);
    }
    // Those of this sweep.
    std::size_t sets_to(SwitchId at) const {
        std::size_t sets = 0;
        for (const command::Exchange& exchange : opensm.exchanges)
            sets += std::ranges::count_if(exchange.packets, [&](const Packet& packet) {
                return packet.set && packet.to == fabric.at(at).guid;
            });
        return sets;
    }

    FakeFabric fabric;
    FakeOpensm opensm;
    Promises promises;
};

inline FabricPlan tree() {
    return Sketch::tree(4, 8, 8).plan();
}

}  // namespace ibweave::fake
