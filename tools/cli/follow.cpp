#include <fmt/chrono.h>

#include <ctime>
#include <map>

#include "engines/registry.h"
#include "fabric/names.h"
#include "formats/folders/tables_file.h"
#include "frontend/engine_file.h"
#include "frontend/follower.h"
#include "frontend/number_checks.h"
#include "frontend/options.h"
#include "process/process.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/live_flags.h"

namespace ibweave {
namespace {

struct FollowArguments {
    std::string folder, command;
    std::vector<std::string> engines{"weave"};
    unsigned interval = 10, patience = 120;  // seconds
    bool once = false;
    Options options;
    LiveFlags live;
};

class FollowedSubnet final : public FileManagedSubnet {
public:
    explicit FollowedSubnet(const FollowArguments& given) : given_(given), options_(given.live.options()) {
        options_.with_vl_tables = false;
    }

    Fabric discover() override {
        live_.reset();
        live_ = std::make_unique<LiveSubnet>(options_);
        return live_->fabric();
    }

    ForwardingTables read_tables() override {
        for (SwitchId at{0}; at < live_->fabric().switches().size(); ++at) live_->read_unicast(at);
        return live_->unicast();
    }

    void install(const ForwardingTables& tables, const Stage& stage) override {
        create_directories(std::filesystem::path(given_.folder));
        write_lfts_file(std::filesystem::path(given_.folder) / kLftsName, live_->fabric(), tables);
        start_a_sweep();
        await(stage);
    }

    void store(const RoutedFabric& routed) override { write_routing(given_.folder, routed); }

    void tell(const std::string& line) override {
        fmt::print("{:%F %T} {}\n", fmt::gmtime(std::time(nullptr)), line);
        std::fflush(stdout);
    }

private:
    void start_a_sweep() const {
        const ScratchFolder scratch;
        const Invocation shell{{"/bin/sh", "-c", "cd \"$1\" && eval \"$2\"", "sh",
                                std::filesystem::current_path(), given_.command}};
        if (const Outcome outcome = Process(shell, scratch).finish(Seconds(given_.patience));
            outcome.status != 0)
            throw Error("--command ended with status {}: {}; correct it", outcome.status,
                        last_line(outcome.output + outcome.errors));
    }

    // A LID without a port has no line in the file, and so no entry to wait for.
    void await(const Stage& stage) {
        const Fabric& fabric = live_->fabric();
        std::map<SwitchId, std::vector<EntryWrite>> open;
        for (const EntryWrite& write : stage.writes) {
            if (fabric.endpoint_of(write.lid) != kNone) open[write.at].push_back(write);
        }
        const auto is_held = [&](const EntryWrite& write) {
            return live_->unicast().port(write.at, write.lid) == write.port;
        };
        const auto have_all_come = [&] {
            constexpr Seconds kBetweenReads(0.05);
            for (; !open.empty(); open.erase(open.begin())) {
                live_->read_unicast(open.begin()->first);
                if (std::ranges::all_of(open.begin()->second, is_held)) continue;
                pause_for(kBetweenReads);
                return false;
            }
            return true;
        };
        if (!wait_until(have_all_come, Seconds(given_.patience)))
            throw Error(
                "{} has not got its entries after {} s; check that --command starts a heavy sweep, and that "
                "the manager has `routing_engine file` and this folder's {} as lfts_file",
                switch_name(fabric, open.begin()->first), given_.patience, kLftsName);
    }

    const FollowArguments& given_;
    SnapshotOptions options_;
    std::unique_ptr<LiveSubnet> live_;
};

// The tables in force come from the switches, so the folder only adds their turn rule.
std::optional<TablesInUse> stored_in(const std::string& folder) {
    if (!folder_holds(folder, Content::Topology)) return std::nullopt;
    Warnings warnings;
    try {
        TablesInUse stored = read_tables_in_use(folder, {}, warnings);
        print_warnings(warnings);
        return stored;
    } catch (const Error& failure) {
        print_warnings({fmt::format("goes on from the switches alone: {}", failure.what())});
        return std::nullopt;
    }
}

Follower follower_for(const FollowArguments& given) {
    const std::optional<Engine> outside = load_engine(given.options.engine_file);
    std::vector<Engine> engines;
    engines.reserve(given.engines.size());
    for (const std::string& name : given.engines) engines.push_back(engine_named(name, outside));
    return {std::move(engines), given.options.routing, stored_in(given.folder)};
}

ExitCode run_follow(const FollowArguments& given) {
    constexpr unsigned kMostStepsAtOnce = 10;
    const OperatorFiles named =
        OperatorFiles::named({}, given.options.drain_file, given.options.workload_files);
    read_or_throw(named);
    Follower follower = follower_for(given);
    FollowedSubnet subnet(given);
    subnet.discover();
    std::string last_failure;
    for (unsigned steps = 1;; ++steps) {
        try {
            if (follower.step(subnet, read_or_throw(named)) && given.once) return ExitCode::Fine;
            last_failure.clear();
        } catch (const Error& failure) {
            if (std::exchange(last_failure, failure.what()) != failure.what())
                fmt::print(stderr, "ibweave: {}\n", failure.what());
            if (given.once) return ExitCode::Finding;
        }
        if (given.once && steps == kMostStepsAtOnce) {
            fmt::print(stderr, "ibweave: a link is still not Active; see the subnet manager's log\n");
            return ExitCode::Finding;
        }
        pause_for(Seconds(given.once ? 1 : given.interval));
    }
}

}  // namespace

Action define_follow(CLI::App& arguments) {
    constexpr unsigned kDay = 24 * 3600;
    const auto given = std::make_shared<FollowArguments>();
    const auto add_seconds = [&](const char* name, unsigned& seconds, const char* help) {
        arguments.add_option(name, seconds, help)
            ->check(whole_number())
            ->check(CLI::Range(1U, kDay).description(""))
            ->type_name("SECONDS")
            ->capture_default_str();
    };
    arguments
        .add_option("FOLDER", given->folder,
                    "Where the tables are kept; its opensm-lfts.dump is the manager's lfts_file")
        ->required();
    arguments
        .add_option("--command", given->command, "A shell command that makes the manager load that file")
        ->type_name("TEXT")
        ->required();
    add_seconds("--interval", given->interval, "Between two looks at the fabric");
    add_seconds("--stage-timeout", given->patience, "How long the switches may take to get one stage");
    arguments.add_flag("--once", given->once, "End once the tables fit the fabric");
    arguments
        .add_option("-e,--engine,--engines", given->engines,
                    "Engines to try in turn, separated by commas (default: weave)")
        ->type_name(fmt::format("{{{}}}", fmt::join(engine_names(), ",")))
        ->delimiter(',')
        ->allow_extra_args(false);
    add_route_options(arguments, given->options);
    for (const char* of_lanes : {"--lanes", "--lane-sls", "--lane-vls"})
        arguments.remove_option(arguments.get_option(of_lanes));
    add_live_flags(arguments, given->live);
    arguments.footer(
        "It only reads the fabric; the manager sends the tables. With --once it exits with 1 on a failure; "
        "otherwise it tries again.\n\n"
        "Example:\n  ibweave follow /var/cache/opensm/tables --command 'pkill -HUP -x opensm'");
    return [given] { return run_follow(*given); };
}

}  // namespace ibweave
