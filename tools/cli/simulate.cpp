#include "sim/simulate.h"

#include <fmt/format.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "analysis/verify/verify.h"
#include "fabric/parallel.h"
#include "formats/flow_file.h"
#include "formats/output_file.h"
#include "formats/servers.h"
#include "frontend/number_checks.h"
#include "tools/cli/command.h"
#include "tools/cli/inputs.h"
#include "tools/cli/overwriting.h"
#include "tools/cli/progress_line.h"
#include "tools/cli/simulate_output.h"
#include "tools/cli/verdict_output.h"

namespace ibweave {
namespace {

constexpr unsigned kSweepSteps = 10;

struct SimulateArguments {
    Inputs inputs;
    std::string traffic = "uniform";
    std::string flows;
    std::string jobs_file;
    sim::Pattern pattern;
    sim::SimOptions options;
    std::vector<double> loads{1};
    std::optional<unsigned> sl;
    unsigned buffer_kib = options.buffer_bytes / 1024;
    bool sweep = false;
    std::string plot;
    bool progress = false;
    unsigned threads = 0;
};

const std::map<std::string, sim::PatternKind>& pattern_kinds() {
    using Kind = sim::PatternKind;
    static const std::map<std::string, Kind> kinds{
        {"uniform", Kind::Uniform},   {"shift", Kind::Shift},        {"permutation", Kind::Permutation},
        {"alltoall", Kind::AllToAll}, {"ring", Kind::RingAllReduce}, {"hotspot", Kind::HotSpot}};
    return kinds;
}

sim::Traffic read_flows(const Fabric& fabric, const std::string& path) {
    const FlowList list = read_flow_list(path, true);
    if (list.flows.empty())
        throw Error("{}: there are no flows; write SOURCE DESTINATION on each line", list.source);
    const auto refuse = [&](std::size_t line, const std::string& fault) {
        throw Error("{}:{}: {}", list.source, line, fault);
    };
    sim::Traffic traffic;
    for (const Flow& flow : find_flows(fabric, list, refuse))
        traffic.add_flow(flow.source, flow.destination, flow.share);
    return traffic;
}

sim::Traffic traffic_of(const SimulateArguments& arguments, const Fabric& fabric) {
    if (!arguments.flows.empty()) return read_flows(fabric, arguments.flows);
    if (arguments.jobs_file.empty()) return sim::make_traffic(fabric, arguments.pattern);
    Warnings warnings;
    const std::vector<Job> jobs = find_jobs(fabric, read_job_list(arguments.jobs_file, true), warnings);
    print_warnings(warnings);
    return sim::make_job_traffic(jobs, arguments.pattern);
}

std::string traffic_name(const SimulateArguments& arguments, const sim::Traffic& traffic) {
    const sim::Pattern& pattern = arguments.pattern;
    if (!arguments.flows.empty()) return counted(traffic.streams.size(), "flow");
    if (!arguments.jobs_file.empty()) return arguments.traffic + " within each job and rail";
    if (pattern.kind == sim::PatternKind::Shift) {
        return fmt::format("shift by {}", pattern.shift != 0 ? pattern.shift : traffic.streams.size() / 2);
    }
    if (pattern.kind != sim::PatternKind::HotSpot) return arguments.traffic;
    return fmt::format("{:g}% of the hosts to {}", 100 * pattern.hot_share,
                       counted(pattern.hot_hosts, "hot host"));
}

// One line on a terminal; elsewhere a line for each tenth.
class SweepProgress {
public:
    explicit SweepProgress(std::size_t runs) : done_(runs) {}

    void note(std::size_t run, double done) {
        const std::lock_guard lock(mutex_);
        done_[run] = done;
        const int percent = 100 * std::accumulate(done_.begin(), done_.end(), 0.0) / done_.size();
        if (percent / step_ == shown_ / step_) return;
        shown_ = percent;
        if (on_terminal_ && percent == 100) return fmt::print(stderr, "\r\033[K");
        fmt::print(stderr, "simulating: {}%{}", percent, on_terminal_ ? '\r' : '\n');
    }

private:
    std::mutex mutex_;
    std::vector<double> done_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    int step_ = on_terminal_ ? 1 : 10;
    int shown_ = 0;
};

std::vector<sim::SimResult> run_loads(const SimulateArguments& arguments, const Fabric& fabric,
                                      const Tables& tables, const sim::Traffic& traffic) {
    const std::vector<double>& loads = arguments.loads;
    std::vector<sim::SimResult> runs(loads.size());
    SweepProgress progress(loads.size());
    parallel_for(loads.size(), arguments.threads, [&](std::size_t run, unsigned) {
        sim::SimOptions options = arguments.options;
        options.load = loads[run];
        runs[run] = sim::simulate(fabric, tables, traffic, options, [&](double done) {
            if (arguments.progress) progress.note(run, done);
        });
    });
    return runs;
}

void settle_simulate_arguments(SimulateArguments& arguments, const CLI::App& parsed) {
    const auto only_with = [&](const char* option, const std::set<std::string>& patterns) {
        if (parsed.count(option) > 0 && !patterns.contains(arguments.traffic)) {
            throw Error("{} has no effect on this traffic; add --traffic {}", option,
                        fmt::join(patterns, " or "));
        }
    };
    if (!arguments.jobs_file.empty() && parsed.count("--traffic") == 0) arguments.traffic = "ring";
    only_with("--jobs-file", {"alltoall", "ring"});
    only_with("--shift", {"shift"});
    only_with("--hot-share", {"hotspot"});
    only_with("--hot-hosts", {"hotspot"});
    only_with("--message", {"alltoall", "ring"});
    arguments.pattern.kind = pattern_kinds().at(arguments.traffic);
    arguments.pattern.seed = arguments.options.seed;
    arguments.options.buffer_bytes = arguments.buffer_kib * 1024;
    if (arguments.sl) arguments.options.fixed_sl = static_cast<Sl>(*arguments.sl);
    std::set<double> loads(arguments.loads.begin(), arguments.loads.end());
    for (unsigned step = 1; arguments.sweep && step <= kSweepSteps; ++step)
        loads.insert(step / double{kSweepSteps});
    arguments.loads.assign(loads.begin(), loads.end());
}

ExitCode run_simulate(const SimulateArguments& arguments) {
    const Fabric fabric = load_fabric(arguments.inputs);
    const Tables tables = load_tables(arguments.inputs, fabric);
    const bool from_file = !arguments.flows.empty();
    const sim::Traffic traffic = traffic_of(arguments, fabric);
    // Opened first, so that a bad path does not cost a whole run.
    std::optional<OutputFile> plot;
    if (!arguments.plot.empty()) plot.emplace(arguments.plot);

    const LoadSweep sweep{fabric,
                          traffic,
                          traffic_name(arguments, traffic),
                          from_file,
                          !verify(fabric, tables, arguments.threads).hosts.credit_loop.empty(),
                          arguments.options,
                          run_loads(arguments, fabric, tables, traffic)};
    if (plot) {
        plot->write(sweep_svg(sweep));
        plot->commit();
    }
    if (arguments.inputs.json) {
        print_json(sweep_json(sweep));
    } else {
        fmt::print("{}", sweep_text(sweep));
    }
    const bool sound =
        std::all_of(sweep.runs.begin(), sweep.runs.end(), [](const auto& run) { return run.sound(); });
    return sound ? ExitCode::Fine : ExitCode::Finding;
}

CLI::Option* add_sim_number(CLI::App& app, const char* name, unsigned& value, const char* help,
                            unsigned lowest, unsigned highest) {
    return app.add_option(name, value, help)
        ->check(CLI::Range(lowest, highest).description(""))
        ->type_name("N")
        ->capture_default_str();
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
    CLI::Option* jobs =
        app.add_option(
               "--jobs-file", arguments.jobs_file,
               "Run ring, or --traffic alltoall, within each of these jobs: JOB HOSTLIST on each line")
            ->type_name("FILE")
            ->excludes(flows);
    add_sim_number(app, "--shift", pattern.shift, "shift: the distance in order of name", 1, kMaxUnicastLid)
        ->default_str("half of the hosts");
    app.add_option("--hot-share", pattern.hot_share, "hotspot: the share of hosts that send to a hot host")
        ->check(real_number(0, 1))
        ->capture_default_str();
    add_sim_number(app, "--hot-hosts", pattern.hot_hosts, "hotspot: how many hosts are hot", 1,
                   kMaxUnicastLid);
    add_sim_number(app, "--message", pattern.message_packets, "alltoall, ring: packets in a message", 1,
                   60000);
    app.add_flag("--shuffle", pattern.shuffle_ranks, "Rank the hosts at random, not by name")->excludes(jobs);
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
    app.add_option("--seed", arguments.options.seed, "For all random choices")
        ->check(whole_number())
        ->type_name("N")
        ->capture_default_str();
}

void add_model_options(CLI::App& app, SimulateArguments& arguments) {
    sim::SimOptions& options = arguments.options;
    app.option_defaults()->group("Model");
    add_sim_number(app, "--mtu", options.packet_bytes, "Bytes in a packet", sim::kMinPacketBytes,
                   sim::kMaxPacketBytes);
    add_sim_number(app, "--buffer", arguments.buffer_kib, "KiB at each input port, split over the VLs in use",
                   1, sim::kMaxBufferBytes / 1024);
    add_sim_number(app, "--switch-delay", options.switch_delay_ns, "Nanoseconds", 0, sim::kMaxDelayNs);
    add_sim_number(app, "--cable-delay", options.cable_delay_ns, "Nanoseconds", 0, sim::kMaxDelayNs);
    add_sim_number(app, "--warmup", options.warmup, "Packet times before measuring", 0, sim::kMaxPacketTimes);
    add_sim_number(app, "--duration", options.duration, "Packet times to measure", 1, sim::kMaxPacketTimes);
}

}  // namespace

Action define_simulate(CLI::App& app) {
    const auto arguments = std::make_shared<SimulateArguments>();
    add_fabric_argument(app, arguments->inputs);
    add_tables_argument(app, arguments->inputs);
    add_json_flag(app, arguments->inputs.json);
    sparing_inputs(
        app, app.add_option("--plot", arguments->plot, "Write throughput and latency against load as SVG")
                 ->type_name("FILE"));
    add_progress_flag(app, arguments->progress);
    add_sim_number(app, "--threads", arguments->threads, "Loads to run at once; 0 is one for each core", 0,
                   256);
    add_traffic_options(app, *arguments);
    add_model_options(app, *arguments);
    app.footer(
        "Exits with 1 on a deadlock or a lost packet.\n\n"
        "Examples:\n"
        "  ibweave simulate fabric.ibnd tables/ --sweep --plot uniform.svg\n"
        "  ibweave simulate fabric.ibnd tables/ --traffic hotspot --hot-hosts 4");
    return [arguments, &app] {
        settle_simulate_arguments(*arguments, app);
        return run_simulate(*arguments);
    };
}

}  // namespace ibweave
