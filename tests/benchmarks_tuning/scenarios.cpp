#include "tests/benchmarks_tuning/scenarios.h"

#include <fmt/format.h>

#include "formats/folders/fabric_file.h"
#include "generators/generate.h"
#include "tests/support/tenants.h"
#include "tests/support/workloads.h"

namespace ibweave::ablation {
namespace {

// What happens on a generated fabric.
struct Story {
    const char* name;
    Sweeps (*tell)(const Fabric&);
};

Sweeps with_io_hosts(const Fabric& fabric) {
    Request request;
    for (std::size_t i = 0; i < fabric.hosts().size(); i += 5) request.roles.io.push_back(fabric.hosts()[i]);
    return {{fabric, request}};
}

template <std::size_t kEvery>
Sweeps with_late_hosts(const Fabric& fabric) {
    std::vector<NodeId> late;
    for (std::size_t i = 0; i < fabric.hosts().size(); i += kEvery)
        late.push_back(fabric.endpoints()[fabric.hosts()[i]].node);
    return {{Fabric(without(fabric.plan(), late, {}))}, {fabric}};
}

// The first switch keeps two of its cables to other switches.
Sweeps with_corner(const Fabric& fabric) {
    std::vector<CableId> cables;
    for (const Channel& port : fabric.ports(SwitchId{0})) {
        if (port.joins_switches()) cables.push_back(port.cable);
    }
    return {{Fabric(without(fabric.plan(), {}, {cables.begin() + 1, cables.end() - 1}))}};
}

std::vector<CableId> cable_of_each_link(const Fabric& fabric) {
    std::vector<CableId> cables;
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches()) cables.push_back(channel.cable);
    }
    return cables;
}

// Three cables fail, one after the other, and then all are repaired.
Sweeps with_failing_cables(const Fabric& fabric) {
    const std::vector<CableId> cables = cable_of_each_link(fabric);
    std::vector<CableId> failed;
    Shuffler random(1);
    Sweeps sweeps{{fabric}};
    while (failed.size() < 3) {
        failed.push_back(cables[random.below(cables.size())]);
        sweeps.push_back({Fabric(without(fabric.plan(), {}, failed))});
    }
    sweeps.push_back({fabric});
    return sweeps;
}

// Cables fail and come back, with up to three out at a time.
template <bool kQos>
Sweeps with_churn(const Fabric& fabric) {
    const std::vector<CableId> cables = cable_of_each_link(fabric);
    std::vector<CableId> failed;
    Shuffler random(1);
    Sweeps sweeps{{fabric, {.qos = kQos}}};
    while (sweeps.size() <= 12) {
        if (failed.size() == 3) {
            failed.erase(failed.begin());
        } else {
            failed.push_back(cables[random.below(cables.size())]);
        }
        sweeps.push_back({Fabric(without(fabric.plan(), {}, failed)), {.qos = kQos}});
    }
    return sweeps;
}

// Jobs of 2 to 32 scattered hosts, whose all-to-all flows are heavy.
Sweeps with_small_jobs(const Fabric& fabric) {
    const std::vector<unsigned> order = Shuffler(1).permutation(fabric.hosts().size());
    Workload workload;
    for (std::size_t next = 0; next < order.size();) {
        const std::size_t end = std::min(order.size(), next + (std::size_t{2} << workload.jobs.size() % 5));
        Job job{std::to_string(workload.jobs.size()), {}};
        for (; next < end; ++next)
            job.servers.push_back({std::to_string(next), {fabric.hosts()[order[next]]}});
        workload.jobs.push_back(std::move(job));
    }
    return {{fabric, {.workload = workload}}};
}

// Two jobs end, and two new ones share their servers; then two more.
Sweeps with_changing_jobs(const Fabric& fabric) {
    Sweeps sweeps{{fabric, {.workload = scattered_jobs(fabric, 1)}}};
    for (std::size_t first = 0; first < 4; first += 2) {
        Sweep next = sweeps.back();
        Job &one = next.request.workload->jobs.at(first), &other = next.request.workload->jobs.at(first + 1);
        for (std::size_t i = 0; i < std::min(one.servers.size(), other.servers.size()); i += 2)
            std::swap(one.servers[i], other.servers[i]);
        one.name += "b";
        other.name += "b";
        sweeps.push_back(std::move(next));
    }
    return sweeps;
}

constexpr Story kPlain{"", [](const Fabric& fabric) { return Sweeps{{fabric}}; }};
constexpr Story kQos{", qos", [](const Fabric& fabric) { return Sweeps{{fabric, {.qos = true}}}; }};
constexpr Story kIoHosts{", I/O hosts", with_io_hosts};
constexpr Story kTenants{", tenants", [](const Fabric& fabric) {
                             return Sweeps{{fabric, {.partitions = scattered_tenants(fabric, 8)}}};
                         }};
// Each has the same number of hosts on every leaf of twelve, at other ports from leaf to leaf.
constexpr Story kEvenTenants{", even tenants", [](const Fabric& fabric) {
                                 return Sweeps{{fabric, {.partitions = tenants_of(fabric, [](unsigned host) {
                                                             return (host + host / 12) % 3;
                                                         })}}};
                             }};
constexpr Story kCorner{", a corner", with_corner};
constexpr Story kFailingCables{", failing cables", with_failing_cables};
// So few that they are routed round the others.
constexpr Story kLateHosts{", late hosts", with_late_hosts<23>};
constexpr Story kMassBoot{", mass boot", with_late_hosts<10>};
constexpr Story kChurn{", churn", with_churn<false>};
constexpr Story kChurnOnLayers{", churn, qos", with_churn<true>};
constexpr Story kTakeover{", takeover", [](const Fabric& fabric) {
                              Sweeps sweeps = with_failing_cables(fabric);
                              for (std::size_t i = 1; i < sweeps.size(); ++i) sweeps[i].is_takeover = true;
                              return sweeps;
                          }};
constexpr Story kFromUpDown{", takeover from updown", [](const Fabric& fabric) {
                                return Sweeps{{fabric, {}, "updown"}, {fabric, {}, "weave", true}};
                            }};
constexpr Story kNewRoot{", takeover with another root", [](const Fabric& fabric) {
                             return Sweeps{{fabric, {.roles = {.roots = {SwitchId{0}}}}, "updown"},
                                           {fabric, {.roles = {.roots = {SwitchId{2}}}}, "updown", true}};
                         }};
constexpr Story kPermutation{", permutation", [](const Fabric& fabric) {
                                 return Sweeps{{fabric, {.workload = permutation_flows(fabric, 1)}}};
                             }};
constexpr Story kJobs{", jobs", [](const Fabric& fabric) {
                          return Sweeps{{fabric, {.workload = scattered_jobs(fabric, 1)}}};
                      }};
constexpr Story kSmallJobs{", small jobs", with_small_jobs};
constexpr Story kChangingJobs{", changing jobs", with_changing_jobs};

Scenario on(Group group, const char* spec, const Story& story = kPlain, const Faults& faults = {},
            unsigned lmc = 0) {
    std::string name = spec;
    if (faults.cut > 0) name += fmt::format(" --cut {}", faults.cut);
    if (faults.drop > 0) name += fmt::format(" --drop {}", faults.drop);
    if (faults.absent > 0) name += fmt::format(" --absent {}", faults.absent);
    if (faults.scramble) name += " --scramble";
    if (faults.seed != Faults{}.seed) name += fmt::format(" --seed {}", faults.seed);
    if (lmc > 0) name += fmt::format(" --lmc {}", lmc);
    return {group, name + story.name,
            [=] { return story.tell(Fabric(generate(spec, faults, {.lmc = lmc}))); }};
}

}  // namespace

std::vector<Scenario> generated_scenarios() {
    using enum Group;
    std::vector<Scenario> all{
        on(Trees, "xgft:12,12,12:1,12,12", kPlain, {.cut = 35}),
        on(Trees, "xgft:24,30:1,7"),
        on(Trees, "xgft:12,12,8:1,5,3"),
        on(Trees, "xgft:12,12,8:1,6,6", kPlain, {.cut = 20, .drop = 2}),
        on(Trees, "xgft:6,6,8:1,4,4", kPlain, {.cut = 12, .scramble = true}),
        on(Trees, "xgft:10,10,8:1,4,4", kPlain, {.cut = 100}),
        on(Trees, "xgft:8,8,16:1,5,5", kPlain, {.cut = 30, .absent = 150}),
        on(Trees, "xgft:12,12,8:1,6,6", kPlain, {.cut = 400}),
        on(Trees, "xgft:4,12,12:1,4,6", kPlain, {.cut = 150}),
        on(Trees, "irregular:40,24"),
        on(Trees, "irregular:20,16", kPlain, {.seed = 2}),
        on(Trees, "irregular:20,16", kPlain, {.seed = 27}),
        on(Trees, "irregular:12,8", kPlain, {.seed = 3}),
        on(Trees, "irregular:12,8", kPlain, {.seed = 4}),
        on(Trees, "irregular:6,4", kPlain, {.seed = 5}),
        on(Trees, "megafly:4,4,4", kPlain, {.cut = 3}),
        on(Graphs, "dragonfly:8,4,4", kPlain, {.scramble = true}),
        on(Graphs, "dragonfly:4,2,2"),
        on(Graphs, "torus:6,6,6:2", kPlain, {.scramble = true}),
        on(Graphs, "torus:6,6:2", kPlain, {.scramble = true}),
        on(Graphs, "torus:8,8:2", kQos),
        on(Graphs, "random:128,8,8", kPlain, {.scramble = true}),
        on(Graphs, "random:128,8,8", kQos, {.scramble = true}),
        on(Graphs, "random:64,6,4"),
        on(Graphs, "random:32,4,4"),
        on(Graphs, "slimfly:5,4"),
        on(Grids, "kns:16,2,4", kPlain, {.cut = 10}),
        on(Grids, "kns:8,3,2", kPlain, {.cut = 15}),
        on(Grids, "kns:8,3,2", kQos, {.cut = 15}),
        on(Grids, "kns:8,3,2", kPlain, {.cut = 1}),
        on(Grids, "kns:6,2,2", kPlain, {.cut = 3}),
        on(Grids, "hyperx:12,8:7", kPlain, {.cut = 8, .scramble = true}),
        on(Grids, "hyperx:12,8:7", kPlain, {.cut = 120}),
        on(Grids, "hyperx:6,6,4:4", kQos, {.cut = 12}),
        on(Layers, "dragonfly:8,4,4", kQos, {.cut = 10}),
        on(Layers, "dragonfly:6,3,3", kQos, {.cut = 4}),
        on(Layers, "dragonfly:6,3,3", kQos, {.cut = 20}),
        on(Layers, "torus:16,16:2", kQos),
        on(Layers, "dragonfly:4,2,2", kQos, {.cut = 3}),
        on(Lids, "dragonfly:4,2,2", kPlain, {}, 2),
        on(Lids, "torus:5,5:2", kPlain, {}, 2),
        on(Lids, "random:32,4,4", kPlain, {}, 1),
        on(Classes, "xgft:18,24:1,12", kIoHosts, {.cut = 6}),
        on(Classes, "xgft:8,8,8:1,4,4", kIoHosts),
        on(Classes, "xgft:12,8:1,5", kIoHosts),
        on(Classes, "irregular:20,16", kIoHosts),
        on(Classes, "random:32,4,4", kIoHosts),
        on(Classes, "torus:6,6:4", kIoHosts),
        on(Demands, "xgft:18,36:1,18", kTenants),
        on(Demands, "xgft:24,30:1,12", kTenants),
        on(Demands, "xgft:12,12,12:1,12,12", kTenants, {.cut = 35}),
        on(Demands, "rails:32,8,8,32", kTenants),
        on(Demands, "dragonfly:6,3,3", kTenants),
        on(Demands, "xgft:12,16:1,12", kEvenTenants),
        on(Demands, "rails:16,8,6,8", kPlain, {.cut = 6}),
        on(Demands, "rails:32,8,16,32", kPlain, {.cut = 20}),
        on(Demands, "xgft:8,8,8:1,8,8", kCorner, {.cut = 12}),
        on(Demands, "dragonfly:6,8,3", kCorner),
        on(Demands, "hyperx:8,8:4", kCorner),
        on(LargeDemands, "xgft:18,18,36:1,18,18", kTenants),
        on(LargeDemands, "xgft:18,18,36:1,18,18", kTenants, {.cut = 200}),
        on(Failures, "xgft:12,12,12:1,12,12", kFailingCables),
        on(Failures, "xgft:18,24:1,12", kFailingCables),
        on(Failures, "xgft:6,6,8:1,4,4", kFailingCables, {.cut = 12}),
        on(Failures, "kns:6,3,2", kFailingCables),
        on(Failures, "hyperx:12,8:7", kFailingCables),
        on(Failures, "random:64,6,4", kFailingCables),
        on(Failures, "random:128,8,8", kFailingCables),
        on(Boots, "xgft:12,16:1,6", kMassBoot),
        on(Boots, "kns:6,2,4", kMassBoot),
        on(Takeovers, "torus:5,5:2", kNewRoot),
        on(Takeovers, "random:32,4,4", kNewRoot),
        on(Boots, "random:128,8,8", kLateHosts),
        on(Boots, "torus:6,6,6:2", kLateHosts),
        on(Boots, "random:256,10,6", kLateHosts),
        on(Flows, "xgft:18,36:1,18", kPermutation),
        on(Flows, "xgft:12,12,12:1,12,12", kPermutation, {.cut = 35}),
        on(Flows, "xgft:4,4,4,4:1,4,4,4", kPermutation),
        on(Flows, "dragonfly:4,2,2", kPermutation),
        on(Flows, "torus:6,6:2", kPermutation),
        on(Flows, "ring:32,1", kPermutation),
        on(Flows, "hyperx:8,8:4", kPermutation),
        on(Flows, "dragonfly:6,3,3", kPermutation),
        on(Flows, "kns:8,2,1", kPermutation),
        on(Jobs, "rails:32,8,8,32", kJobs, {.cut = 12}),
        on(Jobs, "xgft:18,36:1,18", kJobs),
        on(Jobs, "xgft:24,30:1,12", kJobs),
        on(Jobs, "xgft:8,8,8:1,8,8", kJobs),
        on(Jobs, "xgft:8,8,8:1,8,8", kSmallJobs, {.cut = 10}),
        on(Jobs, "xgft:12,16:1,6", kSmallJobs),
        on(Jobs, "kns:8,2,2", kJobs),
        on(Jobs, "random:32,4,4", kJobs),
        on(JobChanges, "xgft:18,36:1,18", kChangingJobs),
        on(JobChanges, "xgft:12,16:1,6", kChangingJobs),
        on(JobChanges, "random:32,4,4", kChangingJobs),
        on(LargeTrees, "xgft:18,18,36:1,18,18", kPlain, {.cut = 200}),
        on(LargeTrees, "xgft:4,8,16,16:1,8,8,8"),
        on(LargeTrees, "xgft:16,16,24:1,8,8", kPlain, {.cut = 500}),
        on(LargeGraphs, "dragonfly:12,6,6", kPlain, {.scramble = true}),
        on(LargeGraphs, "random:512,12,8"),
        on(LargeGraphs, "torus:8,8,8:2"),
        on(LargeGrids, "kns:12,3,2", kPlain, {.cut = 1}),
        on(LargeGrids, "hyperx:24,20:12", kPlain, {.cut = 500}),
        on(LargeLayers, "dragonfly:12,6,6", kQos, {.cut = 5}),
        on(LargeJobs, "xgft:12,12,12:1,12,12", kJobs),
        on(LargeJobs, "xgft:16,16,16:1,8,8", kJobs),
        on(LargeJobs, "xgft:12,12,12:1,6,6", kPermutation),
        on(HugeJobs, "xgft:18,18,36:1,18,18", kJobs),
        on(HugeGraphs, "torus:16,16,16:1"),
    };
    for (const char* spec : {"xgft:4,4,4:1,3,2", "kns:6,2,2", "kns:4,3,1", "hyperx:5,4:3", "torus:5,5:2",
                             "dragonfly:4,2,2", "random:32,4,4"}) {
        all.push_back(on(Changes, spec, kChurn));
        all.push_back(on(Changes, spec, kChurnOnLayers));
        all.push_back(on(Takeovers, spec, kTakeover));
        all.push_back(on(Takeovers, spec, kFromUpDown));
    }
    for (const std::uint64_t seed : {47, 100, 212})
        all.push_back(on(Tiny, "irregular:6,4", kPlain, {.seed = seed}));
    // One of these says little, as a single entry is a large part of its peak.
    for (std::uint64_t seed = 11; seed <= 18; ++seed) {
        all.push_back(on(Tiny, "irregular:6,4", kPlain, {.seed = seed}));
        all.push_back(on(Tiny, "xgft:4,4,4:1,3,3", kPlain, {.cut = 20, .seed = seed}));
        all.push_back(on(Tiny, "random:20,4,3", kPlain, {.seed = seed}));
        all.push_back(on(Tiny, "kns:4,2,2", kPlain, {.cut = 3, .seed = seed}));
        all.push_back(on(Layers, "dragonfly:4,2,2", kQos, {.cut = 6, .seed = seed}));
        all.push_back(on(Flows, "random:32,4,2", kPermutation, {.seed = seed}));
    }
    return all;
}

Scenario captured_scenario(const std::string& path) {
    return {Group::Trees, std::filesystem::path(path).filename().string(), [path] {
                Warnings warnings;
                return Sweeps{{read_fabric(path, {}, warnings)}};
            }};
}

}  // namespace ibweave::ablation
