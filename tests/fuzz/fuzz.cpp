// One libFuzzer program for every parser. $IBWEAVE_FUZZ_TARGET picks one, by the name of its folder in
// seeds/. A parser may throw Error with a printable message; anything else that goes wrong is a finding.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cabling/faults.h"
#include "counters/diagnosis.h"
#include "engines/registry.h"
#include "formats/folders/counter_file.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/tables_file.h"
#include "formats/lists/flow_file.h"
#include "formats/lists/guid_list.h"
#include "formats/lists/node_name_map.h"
#include "formats/lists/part_list.h"
#include "formats/lists/partitions_conf.h"
#include "formats/lists/servers.h"
#include "formats/opensm_conf.h"
#include "formats/pairs/pair_files.h"
#include "formats/tables/table_formats.h"
#include "formats/topology/cable_list.h"
#include "formats/topology/ibnetdiscover.h"
#include "frontend/options.h"
#include "frontend/status_files.h"
#include "generators/generate.h"
#include "inputs/stored_state.h"
#include "live/management_keys.h"
#include "manager/status.h"
#include "pipeline/route.h"
#include "sim/control/ib_settings.h"
#include "sim/ranks/goal_schedule.h"
#include "sim/run/simulate.h"

namespace ibweave {
namespace {

using Target = void (*)(std::string_view input, Warnings& warnings);

void require(bool holds, std::string_view what) {
    if (holds) return;
    fmt::print(stderr, "finding: {}\n", what);
    std::abort();
}

void require_printable(std::string_view message) {
    const auto is_printable = [](char byte) { return byte == '\n' || (byte >= ' ' && byte <= '~'); };
    require(std::all_of(message.begin(), message.end(), is_printable), message);
}

// Valid until the next call.
std::filesystem::path as_file(std::string_view text) {
    static const int descriptor = memfd_create("input", 0);
    require(
        ftruncate(descriptor, 0) == 0 && pwrite(descriptor, text.data(), text.size(), 0) == std::ssize(text),
        "cannot store the input");
    return fmt::format("/proc/self/fd/{}", descriptor);
}

// The fabric that the seeds of tables and parts are about.
const Fabric& seed_fabric() {
    static Warnings warnings;
    static const Fabric fabric = read_fabric(IBWEAVE_SEEDS "/ibnetdiscover/capture", {}, warnings);
    return fabric;
}

void fuzz_topology(std::string_view input, Warnings& warnings) {
    const Fabric fabric = read_fabric(as_file(input), {}, warnings);
    ibsim_text(fabric.plan());
    try {
        const Fabric again = read_fabric(as_file(ibnetdiscover_text(fabric.plan())), {}, warnings);
        require(again.endpoints().size() == fabric.endpoints().size() &&
                    again.top_lid() == fabric.top_lid() &&
                    again.plan().cables.size() == fabric.plan().cables.size(),
                "the fabric changes when it is written and read");
    } catch (const Error& error) {
        require(false, error.what());
    }
}

// As `cabling --expected` reads and compares it.
void fuzz_cable_list(std::string_view input, Warnings& warnings) {
    const Fabric plan = read_fabric(as_file(input), {.labelled = &seed_fabric()}, warnings);
    cable_list_text(plan);
    for (const Finding& group : findings_of(seed_fabric(), cabling::inspect(seed_fabric(), "plan", plan))) {
        for (const std::vector<std::string>& lines : group.faults)
            warnings.insert(warnings.end(), lines.begin(), lines.end());
    }
}

void fuzz_tables(std::string_view input, Warnings& warnings) {
    const Tables tables = read_tables(as_file(input), seed_fabric(), warnings);
    lids_in_first_table(as_file(input));
    OutputFile nowhere("/dev/null");
    write_fdbs(nowhere, seed_fabric(), tables.unicast);
    write_mcfdbs(nowhere, seed_fabric(), tables.multicast);
    write_vlarb(nowhere, seed_fabric(), tables.arbitration);
    if (tables.partitions) write_pkeys(nowhere, seed_fabric(), *tables.partitions);
    if (tables.path_sl) write_path_sls(nowhere, seed_fabric(), tables.path_sl);
}

// The other tables are read only together with a forwarding table.
void fuzz_further_tables(std::string_view input, Warnings& warnings) {
    fuzz_tables("Unicast lids [0-1] of switch Lid 1 guid 0x10\n1 lids dumped\n" + std::string(input),
                warnings);
}

// Runs inside opensm, where not even Error may escape.
void fuzz_plugin_options(std::string_view input, Warnings& warnings) {
    try {
        const Options options = parse_plugin_options(std::string(input), warnings);
        for (const Sl sl : options.routing.lane_sls) require(raw(sl) < kSlCount, "an SL is out of range");
        for (const Vl vl : options.routing.lane_vls) require(raw(vl) < kMaxDataVls, "a VL is out of range");
        require(options.routing.rebalance_threshold >= 1, "the threshold is below 1");
    } catch (const Error& error) {
        require(false, error.what());
    }
}

// Whatever rule the file holds, rerouting under it ends in verified tables.
void fuzz_state(std::string_view input, Warnings& warnings) {
    static const Fabric whole(generate("kns:2,2,1"));
    static const Fabric damaged(generate("kns:2,2,1", {.cut = 1}));
    static const Routing first = route(whole, engine_named("path2sl"));
    const std::optional<StoredState> stored =
        state_for(first.tables.unicast, {"state", std::string(input)}, whole, warnings);
    if (!stored) return;
    const Previous previous{stored->fabric, first.tables, &stored->state};
    const Request request{.options = {.threads = 1}, .qos = true};
    require(route(damaged, engine_named("path2sl"), request, &previous).verdict.safe(),
            "the tables are unsafe");
}

void fuzz_job_list(std::string_view input, Warnings& warnings) {
    for (const Job& job : find_jobs(seed_fabric(), read_job_list(as_file(input), false), warnings)) {
        for (const Rail& rail : job.rails()) require(rail.front() != rail.back(), "a host sends to itself");
    }
}

void fuzz_flows(std::string_view input, Warnings& warnings) {
    find_flows(seed_fabric(), {"flows", parse_flows(input, "flows")},
               [&](std::size_t, const std::string& fault) { warnings.push_back(fault); });
}

// A small schedule also runs, and must end.
void fuzz_goal(std::string_view input, Warnings& warnings) {
    static const Fabric fabric(generate("xgft:2,2:1,1"));
    static const Routing routing = route(fabric, engine_named("updown"));
    const sim::Goal goal = sim::read_goal(as_file(input));
    sim::GoalSchedule schedule(goal);
    if (goal.rank_count > fabric.hosts().size() || schedule.byte_count() > 1e6) return;
    std::vector<std::vector<EndpointId>> adapters(goal.rank_count);
    for (std::size_t rank = 0; rank < adapters.size(); ++rank) adapters[rank] = {fabric.hosts()[rank]};
    sim::RankPlaces places;
    places.add_group(adapters);
    const sim::PacketCounts packets =
        simulate(fabric, routing.tables, schedule, places, sim::kLogGopSimDefaults, {}).network.packets;
    require(packets.sent == packets.delivered, "a packet is unaccounted for");
    for (const sim::StuckStep& stuck : schedule.stuck_steps())
        warnings.push_back(stuck.operation->label + stuck.reason);
}

void fuzz_cc_conf(std::string_view input, Warnings& warnings) {
    static const Fabric fabric(generate("xgft:4:1"));
    static const Routing routing = route(fabric, engine_named("updown"));
    sim::Traffic traffic;
    for (const unsigned sender : {1, 2, 3}) traffic.add_flow(fabric.hosts()[sender], fabric.hosts()[0]);
    const sim::SimOptions options{
        .warmup = 0,
        .duration = 30,
        .queues = "voq",
        .congestion_control = "ib",
        .cc_settings = sim::ib_settings_among(read_opensm_conf(as_file(input)), warnings)};
    simulate(fabric, routing.tables, traffic, options);
}

// A zero byte parts two samples. Whatever they hold, no share of time may leave its range.
void fuzz_counters(std::string_view input, Warnings& warnings) {
    static const Sides sides(seed_fabric());
    static const Routing routing = route(seed_fabric(), engine_named("updown"));
    const std::size_t parting = input.find('\0');
    const std::optional<CounterSample> first =
        read_counters(as_file(input.substr(0, parting)), sides, warnings);
    const std::optional<CounterSample> last =
        read_counters(as_file(input.substr(parting + 1)), sides, warnings);
    if (!first || !last) return;
    for (const counters::Activity& activity :
         {counters::activity_in(sides, *last), counters::activity_between(sides, *first, *last, 1),
          counters::activity_between(sides, *first, *last)}) {
        const counters::Diagnosis found(sides, activity, &routing.tables.unicast);
        for (const SideId side : found.ports_by_waiting()) {
            for (const std::optional<double> share :
                 {activity.ports[side].busy, activity.ports[side].waiting})
                require(!share || (*share >= 0 && *share <= 1), "a share of time is out of range");
            warnings.push_back(found.wait_words(side) + cable_error_words(activity, side));
        }
        for (const Finding& finding : found.findings()) warnings.push_back(finding.faults.front().front());
    }
}

const std::pair<std::string_view, Target> kTargets[]{
    {"ibnetdiscover", fuzz_topology},
    {"port_list", fuzz_topology},
    {"iblinkinfo", fuzz_topology},
    {"subnet_list", fuzz_topology},
    {"db_csv", fuzz_topology},
    {"net_dump", fuzz_topology},
    {"cable_list", fuzz_cable_list},
    {"topo_file", fuzz_cable_list},
    {"far", fuzz_tables},
    {"lfts", fuzz_tables},
    {"fdbs", fuzz_tables},
    {"multicast", fuzz_further_tables},
    {"sl2vl", fuzz_further_tables},
    {"vlarb", fuzz_further_tables},
    {"path_sls", fuzz_further_tables},
    {"pkeys", fuzz_further_tables},
    {"partitions_conf",
     [](std::string_view input, Warnings& warnings) {
         read_partitions_conf(as_file(input), seed_fabric(), warnings);
     }},
    {"guid_list",
     [](std::string_view input, Warnings& warnings) {
         guids_in(read_list_file(as_file(input)), warnings, &seed_fabric());
     }},
    {"node_name_map",
     [](std::string_view input, Warnings& warnings) { read_node_name_map(as_file(input), warnings); }},
    {"part_list",
     [](std::string_view input, Warnings& warnings) {
         parts_in(read_list_file(as_file(input)), seed_fabric(), warnings);
     }},
    {"plugin_options", fuzz_plugin_options},
    {"opensm_conf", [](std::string_view input, Warnings&) { read_opensm_conf(as_file(input)); }},
    {"guid2mkey", [](std::string_view input, Warnings&) { ManagementKeys::read(as_file(input)); }},
    {"state", fuzz_state},
    {"status", [](std::string_view input, Warnings&) { status_metrics(read_status(as_file(input))); }},
    {"flows", fuzz_flows},
    {"pair_results",
     [](std::string_view input, Warnings& warnings) {
         read_pair_results({as_file(input)}, Names(seed_fabric()), warnings);
     }},
    {"job_list", fuzz_job_list},
    {"counters", fuzz_counters},
    {"goal", fuzz_goal},
    {"cc_conf", fuzz_cc_conf},
    {"spec", [](std::string_view input, Warnings&) { const Fabric fabric(generate(input)); }},
};

Target chosen_target() {
    const char* wanted = std::getenv("IBWEAVE_FUZZ_TARGET");
    for (const auto& [name, target] : kTargets) {
        if (wanted != nullptr && name == wanted) return target;
    }
    fmt::print(stderr, "set IBWEAVE_FUZZ_TARGET to the name of a folder in {}\n", IBWEAVE_SEEDS);
    std::exit(2);
}

}  // namespace
}  // namespace ibweave

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const ibweave::Target target = ibweave::chosen_target();
    ibweave::Warnings messages;
    try {
        target({reinterpret_cast<const char*>(data), size}, messages);
    } catch (const ibweave::Error& error) {
        messages.emplace_back(error.what());
    }
    for (const std::string& message : messages) ibweave::require_printable(message);
    return 0;
}
