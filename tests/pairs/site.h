// A routed fabric, and what tests between its hosts would measure.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "analysis/verify/trace.h"
#include "base/shuffler.h"
#include "generators/generate.h"
#include "pairs/suspects.h"
#include "tests/support/by_name.h"

namespace ibweave::pairs {

struct Site {
    explicit Site(const char* spec, const Faults& faults = {})
        : Site(generate(spec, faults, {.rate = {4, SignallingRate::Edr}})) {}
    explicit Site(FabricPlan plan) : fabric(std::move(plan)), tables(route(fabric, "weave").tables) {}

    TestableRoutes routes() const { return {fabric, tables, fabric.hosts()}; }

    // By the verifier's own walk. Each is a cable, and the node that sends on it.
    std::vector<std::pair<CableId, NodeId>> crossings(PairTest test) const {
        const Endpoint& source = fabric.endpoints()[test.source];
        std::vector<std::pair<CableId, NodeId>> all{{cable_at(test.source), source.node}};
        for (const TraceHop& hop :
             trace_route(fabric, tables, source.lid, fabric.endpoints()[test.destination].lid).hops)
            all.emplace_back(fabric.channels()[hop.out].cable,
                             fabric.switches()[fabric.channels()[hop.out].from].node);
        return all;
    }
    CableId cable_at(EndpointId host) const {
        return fabric.channels()[fabric.channel_to(fabric.endpoints()[host])].cable;
    }

    // 96% of the slowest cable, give or take `noise`. `slowed` has the share that is left of some cables.
    std::vector<PairResult> measure(const TestPlan& plan, const std::map<CableId, double>& slowed,
                                    double noise = 0, std::uint64_t seed = 1) const {
        Shuffler random(seed);
        std::vector<PairResult> results;
        for (const TestRound& round : plan) {
            for (const PairTest test : round) {
                double gbps = HUGE_VAL;
                for (const auto& [cable, sender] : crossings(test))
                    gbps = std::min(gbps, fabric.plan().cables[cable].rate.gbps() *
                                              (slowed.contains(cable) ? slowed.at(cable) : 1));
                results.push_back(
                    {test, 0.96 * gbps * (1 + noise * (static_cast<double>(random.below(2001)) / 1000 - 1))});
            }
        }
        return results;
    }

    Fabric fabric;
    Tables tables;
};

inline std::set<CableId> suspected_cables(const Diagnosis& diagnosis) {
    std::set<CableId> cables;
    for (const Fault& fault : diagnosis.faults) {
        for (const Suspect& suspect : fault.suspects) cables.insert(suspect.cable);
    }
    return cables;
}

}  // namespace ibweave::pairs
