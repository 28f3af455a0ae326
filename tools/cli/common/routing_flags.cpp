#include "tools/cli/common/routing_flags.h"

#include <fmt/format.h>

#include "base/counts.h"
#include "engines/registry.h"
#include "frontend/engine_file.h"
#include "tools/cli/common/progress_line.h"

namespace ibweave {
namespace {

Fabric fabric_as_flagged(const Fabric& whole, const RoutingFlags& flags, Warnings& warnings) {
    FabricPlan plan = without_parts(whole, flags.without);
    for (Cable& cable : plan.cables) cable.vls = flags.conf.vls > 0 ? flags.conf.vls : cable.vls;
    Fabric left(std::move(plan));
    if (left.hosts().size() < whole.hosts().size()) {
        warnings.push_back(fmt::format("--without cuts off {}",
                                       counted(whole.hosts().size() - left.hosts().size(), "host")));
    }
    return left;
}

}  // namespace

void add_routing_flags(CLI::App& app, RoutingFlags& flags) {
    add_fabric_argument(app, flags.inputs);
    app.add_option("-e,--engine,--engines", flags.engines,
                   "Engines to try in turn, separated by commas (default: weave)")
        ->type_name(fmt::format("{{{}}}", fmt::join(engine_names(), ",")))
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_option("--from", flags.from, "The tables in use: keep every entry that can stay")
        ->type_name("TABLES");
    app.add_option("--without", flags.without,
                   "Route as if this SWITCH or SWITCH:PORT were gone; may be repeated")
        ->type_name("PART")
        ->allow_extra_args(false);
    add_partitions_option(app, flags.inputs);
    add_route_options(app, flags.options);
    add_json_flag(app, flags.inputs.json);
    add_progress_flag(app, flags.progress);
    add_conf_flags(app, flags.conf);
}

RoutingTask load_routing_task(const RoutingFlags& flags) {
    RoutingTask task;
    const std::optional<Engine> outside = load_engine(flags.options.engine_file);
    for (const std::string& engine : flags.engines) task.engines.push_back(engine_named(engine, outside));
    Inputs inputs = flags.inputs;
    inputs.lmc = flags.conf.lmc;
    inputs.relies_on_vls = flags.conf.qos && flags.conf.vls == 0;
    const Fabric whole = load_fabric(inputs);
    Warnings warnings;
    const OperatorFiles files = read_or_throw(
        OperatorFiles::named(flags.conf.files, flags.options.drain_file, flags.options.workload_files));
    Steered steered = steer(fabric_as_flagged(whole, flags, warnings),
                            {.options = flags.options.routing,
                             .qos = flags.conf.qos,
                             .partitions = load_partitions(inputs, whole)},
                            files, warnings);
    task.fabric = std::move(steered.fabric);
    task.request = std::move(steered.request);
    if (!flags.from.empty()) {
        task.in_use = read_tables_in_use(flags.from, whole, warnings);
        print_notes(task.in_use->notes);
    }
    print_warnings(warnings);
    return task;
}

}  // namespace ibweave
