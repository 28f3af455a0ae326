#include "tools/cli/simulate/flags.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/counts.h"
#include "formats/text/line_reader.h"
#include "frontend/number_checks.h"
#include "frontend/options.h"
#include "sim/control/controls.h"
#include "sim/control/ib_settings.h"
#include "sim/ranks/collectives.h"
#include "sim/switches/switches.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/progress_line.h"

namespace ibweave {
namespace {

constexpr unsigned kSweepSteps = 10;

const std::map<std::string, sim::PatternKind>& pattern_kinds() {
    using enum sim::PatternKind;
    static const std::map<std::string, sim::PatternKind> kinds{
        {"uniform", Uniform},   {"shift", Shift},        {"permutation", Permutation},
        {"alltoall", AllToAll}, {"ring", RingAllReduce}, {"hotspot", HotSpot},
        {"tornado", Tornado},   {"transpose", Transpose}};
    return kinds;
}

CLI::Option* add_sim_number(CLI::App& app, const char* name, unsigned& value, const char* help,
                            unsigned lowest, unsigned highest) {
    return app.add_option(name, value, help)
        ->check(CLI::Range(lowest, highest).description(""))
        ->type_name("N")
        ->capture_default_str();
}

template <class Value>
CLI::Option* add_sim_list(CLI::App& app, const char* name, std::vector<Value>& values,
                          const std::string& help) {
    return app.add_option(name, values, help + "; several with commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->default_str(fmt::format("{}", fmt::join(values, ",")));
}

template <class Choices>
CLI::Option* add_sim_choices(CLI::App& app, const char* name, std::vector<std::string>& values,
                             const char* help, const Choices& choices) {
    return add_sim_list(app, name, values, help)
        ->transform(CLI::IsMember(choices, CLI::ignore_case))
        ->type_name("NAME");
}

void add_sim_routing_options(CLI::App& app, SimulateArguments& arguments) {
    app.option_defaults()->group("Routing, in place of TABLES");
    add_sim_list(app, "-e,--engine,--engines", arguments.engines, "One of our engines, or a folder of tables")
        ->type_name("NAME");
    add_sim_choices(app, "--lanes", arguments.lanes, "As for `ibweave route`", lane_mappings());
    app.add_flag("--qos", arguments.qos, "As `qos TRUE`; lanes imply it");
}

void add_traffic_options(CLI::App& app, SimulateArguments& arguments) {
    sim::Pattern& pattern = arguments.pattern;
    app.option_defaults()->group("Traffic");
    CLI::Option* traffic =
        app.add_option("-t,--traffic", arguments.traffic, "The pattern; ring is a ring all-reduce")
            ->transform(CLI::IsMember(pattern_kinds(), CLI::ignore_case))
            ->type_name("NAME")
            ->capture_default_str();
    CLI::Option* flows = app.add_option("--flows", arguments.flows,
                                        "In place of a pattern: SOURCE DESTINATION [SHARE] on each line")
                             ->type_name("FILE")
                             ->excludes(traffic);
    CLI::Option* jobs = app.add_option("--jobs-file", arguments.jobs.files.jobs,
                                       "Run ring, --traffic alltoall or a collective within each of these "
                                       "jobs: JOB HOSTLIST on each line")
                            ->type_name("FILE")
                            ->excludes(flows);
    CLI::Option* hosts =
        app.add_option("--hosts", arguments.jobs.hosts, "One such job, or the servers of a schedule's ranks")
            ->type_name("HOSTLIST")
            ->excludes(flows)
            ->excludes(jobs);
    add_sim_number(app, "--shift", pattern.shift, "shift: the distance in order of name", 1, kMaxUnicastLid)
        ->default_str("half of the hosts");
    app.add_option("--hot-share", pattern.hot_share, "hotspot: the share of hosts that send to a hot host")
        ->check(real_number(0, 1))
        ->capture_default_str();
    add_sim_number(app, "--hot-hosts", pattern.hot_hosts, "hotspot: how many hosts are hot", 1,
                   kMaxUnicastLid);
    add_sim_number(app, "--hot-period", pattern.hot_period,
                   "hotspot: one of them is hot at a time, for so many packet times", 1, sim::kMaxPacketTimes)
        ->default_str("all at once");
    add_sim_number(app, "--message", pattern.message_packets, "alltoall, ring: packets in a message", 1,
                   60000);
    app.add_flag("--shuffle", pattern.shuffle_ranks, "Rank the hosts at random, not by name")
        ->excludes(jobs)
        ->excludes(hosts);
    CLI::Option* load =
        app.add_option("--load", arguments.loads, "Offered load as a share of line rate; several with commas")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->check(real_number(0.001, 1))
            ->default_str("1");
    app.add_flag("--sweep", arguments.sweep, "The same as --load 0.1,0.2,...,1")->excludes(load);
    app.add_option("--sl", arguments.sl,
                   "Send everything on this SL, as UCX and NCCL do, not on the path SLs")
        ->check(CLI::Range(0U, kSlCount - 1).description(""))
        ->type_name("N");
    add_sim_list(app, "--seed,--seeds", arguments.seeds, "For all random choices")
        ->check(whole_number())
        ->type_name("N");
}

void add_model_options(CLI::App& app, SimulateArguments& arguments) {
    sim::SimOptions& options = arguments.options;
    app.option_defaults()->group("Model");
    add_sim_number(app, "--mtu", options.packet_bytes, "Bytes in a packet", sim::kMinPacketBytes,
                   sim::kMaxPacketBytes);
    add_sim_list(app, "--buffer,--buffers", arguments.buffers_kib,
                 "KiB at each input port, split over the VLs in use")
        ->check(CLI::Range(1U, sim::kMaxBufferBytes / 1024).description(""))
        ->type_name("N");
    add_sim_number(app, "--switch-delay", options.switch_delay_ns, "Nanoseconds", 0, sim::kMaxDelayNs);
    add_sim_number(app, "--cable-delay", options.cable_delay_ns, "Nanoseconds", 0, sim::kMaxDelayNs);
    add_sim_number(app, "--warmup", options.warmup, "Packet times before measuring", 0, sim::kMaxPacketTimes)
        ->default_str(
            fmt::format("{}, or {} with --cc or --control", options.warmup, sim::kWarmupWithControl));
    add_sim_number(app, "--duration", options.duration, "Packet times to measure", 1, sim::kMaxPacketTimes);
}

void add_mechanism_options(CLI::App& app, SimulateArguments& arguments) {
    sim::SimOptions& options = arguments.options;
    app.option_defaults()->group("Mechanisms");
    add_sim_choices(app, "--queues", arguments.queues,
                    "At a switch's inputs, where voq is nearer to real switches", sim::queue_model_names());
    add_sim_choices(app, "--flow-control", arguments.flow_controls, "On each link",
                    sim::flow_control_names());
    add_sim_choices(app, "--cc", arguments.congestion_controls, "Congestion control",
                    sim::congestion_control_names());
    app.add_option("--cc-option", arguments.cc_options, "A setting of it; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option("-F,--opensm-conf", arguments.opensm_conf, "--cc ib, with the settings of this file")
        ->type_name("FILE");
    CLI::Option* adaptive = app.add_flag("--adaptive", arguments.adaptive,
                                         "Switches pick ports by credits; stock OpenSM cannot program that");
    app.add_option("--adaptive-silence", options.silence_us,
                   "Move a flow only after that long without a packet, not at each")
        ->check(real_number(0, 1e6))
        ->type_name("MICROSECONDS")
        ->needs(adaptive);
    add_control_options(app, arguments.control,
                        "Run the plugin's controller: advise, or any of reroute,throttle");
    add_sim_number(app, "--poll", arguments.poll, "Packet times between its polls", 100,
                   sim::kMaxPacketTimes);
}

void add_schedule_options(CLI::App& app, SimulateArguments& arguments) {
    app.option_defaults()->group("Collectives and schedules");
    CLI::Option* collective =
        app.add_option("--collective", arguments.collective, "Run it once in each job, or among all hosts")
            ->transform(CLI::IsMember(sim::collective_names(), CLI::ignore_case))
            ->type_name("NAME");
    app.add_option("--sizes", arguments.sizes, "Its bytes for each server; several with commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 40).description(""))
        ->type_name("BYTES")
        ->default_str("4K,64K,1M,16M")
        ->needs(collective);
    app.add_option("--goal", arguments.goal, "Run this LogGOPSim schedule")
        ->type_name("FILE")
        ->excludes(collective)
        ->excludes("--jobs-file");
    app.add_option("--loggp", arguments.loggp,
                   "The hosts' overheads in ns, as in L=2500,o=1500,g=1000,G=6,O=0,S=65535")
        ->type_name("LIST");
}

void add_sim_outputs(CLI::App& app, SimulateArguments& arguments) {
    const auto add_file = [&](const char* name, std::string& path, const char* help) {
        sparing_inputs(app, app.add_option(name, path, help)->type_name("FILE"));
    };
    add_file("--csv", arguments.csv, "Write a row for each run, with its figures and every setting");
    add_plot_option(app, "--plot", arguments.plot,
                    "Write throughput and latency against load, or bandwidth against size, as SVG");
    add_file("--timeline", arguments.timeline, "Write throughput over time as CSV");
    add_plot_option(app, "--timeline-plot", arguments.timeline_plot,
                    "The same as SVG, for the highest load or size");
}

void refuse_idle_flags(const SimulateArguments& arguments, const CLI::App& parsed) {
    const bool is_scheduled = !arguments.collective.empty() || !arguments.goal.empty();
    for (const char* option :
         {"--traffic", "--flows", "--load", "--sweep", "--warmup", "--duration", "--message", "--control"}) {
        if (is_scheduled && parsed.count(option) > 0)
            throw Error("{} has no effect on a collective or a schedule; leave it out", option);
    }
    if (!is_scheduled && !arguments.loggp.empty())
        throw Error("--loggp has no effect on this traffic; add --collective or --goal");
    const auto only_with = [&](const char* option, const std::set<std::string>& patterns) {
        if (parsed.count(option) > 0 && !patterns.contains(arguments.traffic)) {
            throw Error("{} has no effect on this traffic; add --traffic {}", option,
                        fmt::join(patterns, " or "));
        }
    };
    if (!is_scheduled) only_with("--jobs-file", {"alltoall", "ring"});
    if (!is_scheduled) only_with("--hosts", {"alltoall", "ring"});
    if (arguments.pattern.shuffle_ranks && arguments.traffic == "tornado")
        throw Error("a tornado follows the places of the switches; leave --shuffle out");
    only_with("--shift", {"shift"});
    only_with("--hot-share", {"hotspot"});
    only_with("--hot-hosts", {"hotspot"});
    only_with("--hot-period", {"hotspot"});
    only_with("--message", {"alltoall", "ring"});
}

void refuse_idle_control(const SimulateArguments& arguments, const CLI::App& parsed) {
    const auto allows = [&](control::Remedy remedy) { return arguments.control.allows[raw(remedy)]; };
    for (const char* option : {"--poll", "--control-polls"}) {
        if (!arguments.control.is_on && parsed.count(option) > 0)
            throw Error("{} has no effect without --control; add that", option);
    }
    if (allows(control::Remedy::Drain))
        throw Error("simulated cables have no errors; leave drain out of --control");
    if (allows(control::Remedy::Reroute) && arguments.adaptive)
        throw Error("--control reroute has no effect with --adaptive; leave one out");
    if (allows(control::Remedy::Throttle) && arguments.congestion_controls != std::vector<std::string>{"ib"})
        throw Error("--control throttle tunes InfiniBand's congestion control; add --cc ib");
}

// Those of the command line come last, and so count.
void gather_cc_settings(SimulateArguments& arguments, const CLI::App& parsed) {
    sim::SimOptions& options = arguments.options;
    if (!arguments.opensm_conf.empty()) {
        if (parsed.count("--cc") > 0 && std::ranges::count(arguments.congestion_controls, "ib") == 0)
            throw Error("--opensm-conf has settings only for --cc ib; use that, or --cc-option");
        if (parsed.count("--cc") == 0) arguments.congestion_controls = {"ib"};
        Warnings warnings;
        options.cc_settings = sim::ib_settings_among(read_opensm_conf(arguments.opensm_conf), warnings);
        for (std::string& warning : warnings)
            warning = fmt::format("{}: {}", file_name(arguments.opensm_conf), warning);
        print_warnings(warnings);
    }
    for (const std::string& text : arguments.cc_options)
        options.cc_settings.push_back(sim::setting_from(text));
}

template <class Value>
void drop_repeats(std::vector<Value>& values) {
    std::set<Value> seen;
    std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
}

void settle_lists(SimulateArguments& arguments) {
    constexpr double kMostRuns = 10'000;
    if (arguments.engines.empty() && (!arguments.lanes.empty() || arguments.qos))
        arguments.engines = {"weave"};
    if (!arguments.engines.empty() && !arguments.inputs.tables.empty())
        throw Error(
            "--engines, --lanes and --qos make tables of their own; leave TABLES out, or list its folder "
            "under --engines");
    arguments.qos |=
        std::ranges::count(arguments.engines, "path2sl") > 0 ||
        std::ranges::any_of(arguments.lanes, [](const std::string& name) { return name != "none"; });
    for (auto* names : {&arguments.engines, &arguments.lanes, &arguments.queues, &arguments.flow_controls,
                        &arguments.congestion_controls})
        drop_repeats(*names);
    drop_repeats(arguments.buffers_kib);
    drop_repeats(arguments.seeds);
    std::set<double> loads(arguments.loads.begin(), arguments.loads.end());
    for (unsigned step = 1; arguments.sweep && step <= kSweepSteps; ++step)
        loads.insert(step / double{kSweepSteps});
    arguments.loads.assign(loads.begin(), loads.end());
    const std::set<std::uint64_t> sizes(arguments.sizes.begin(), arguments.sizes.end());
    arguments.sizes.assign(sizes.begin(), sizes.end());
    const double runs = arguments.combinations() *
                        static_cast<double>(arguments.collective.empty() ? loads.size() : sizes.size());
    if (runs > kMostRuns)
        throw Error("the lists make {} runs, and the limit is {}; shorten them", count_text(runs),
                    count_text(kMostRuns));
    if (arguments.combinations() > 1 && !(arguments.timeline + arguments.timeline_plot).empty())
        throw Error(
            "a timeline is for one combination of settings; give one value for each, or use --csv and "
            "--plot");
}

}  // namespace

double SimulateArguments::combinations() const {
    double count = 1;
    for (const std::size_t size : {engines.size(), lanes.size(), queues.size(), flow_controls.size(),
                                   congestion_controls.size(), buffers_kib.size(), seeds.size()})
        count *= std::max(1.0, static_cast<double>(size));
    return count;
}

void add_simulate_flags(CLI::App& app, SimulateArguments& arguments) {
    add_fabric_argument(app, arguments.inputs);
    add_tables_argument(app, arguments.inputs);
    add_json_flag(app, arguments.inputs.json);
    add_sim_outputs(app, arguments);
    add_progress_flag(app, arguments.progress);
    add_sim_number(app, "--threads", arguments.threads, "Runs at once; 0 is one for each core", 0, 256);
    add_sim_routing_options(app, arguments);
    add_traffic_options(app, arguments);
    add_schedule_options(app, arguments);
    add_mechanism_options(app, arguments);
    add_model_options(app, arguments);
}

void settle_simulate_arguments(SimulateArguments& arguments, const CLI::App& parsed) {
    if (arguments.jobs.name_any() && parsed.count("--traffic") == 0) arguments.traffic = "ring";
    settle_lists(arguments);
    refuse_idle_flags(arguments, parsed);
    gather_cc_settings(arguments, parsed);
    refuse_idle_control(arguments, parsed);
    // All that are compared get the same.
    const bool is_controlled =
        arguments.congestion_controls != std::vector<std::string>{"none"} || arguments.control.is_on;
    if (is_controlled && parsed.count("--warmup") == 0) arguments.options.warmup = sim::kWarmupWithControl;
    arguments.pattern.kind = pattern_kinds().at(arguments.traffic);
    if (arguments.sl) arguments.options.fixed_sl = static_cast<Sl>(*arguments.sl);
}

}  // namespace ibweave
