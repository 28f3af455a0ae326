#include "tools/cli/common/inputs.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "formats/folders/folder.h"
#include "formats/folders/tables_file.h"
#include "formats/lists/partitions_conf.h"
#include "formats/topology/listed_plan.h"
#include "frontend/number_checks.h"

namespace ibweave {
namespace {

template <class Json>
void print_any_json(const Json& value) {
    fmt::print("{}\n", value.dump(2, ' ', true, Json::error_handler_t::replace));
}

// Warnings often explain the error that follows them.
template <class Read>
auto read_with_warnings(const Read& read) {
    Warnings warnings;
    Notes notes;
    try {
        auto result = read(warnings, notes);
        print_notes(notes);
        print_warnings(warnings);
        return result;
    } catch (const Error&) {
        print_notes(notes);
        print_warnings(warnings);
        throw;
    }
}

// What the files show counts for more, so that a flag in a script cannot outlive the truth.
void apply_adaptive_routing_flag(const std::string& flag, Tables& tables, Warnings& warnings) {
    if (flag.empty()) return;
    if (tables.unseen.adaptivity) {
        tables.unseen.adaptivity = false;
        if (flag == "on") tables.unseen.adaptive_switches = tables.unicast.switch_count();
    } else if (const bool is_on = tables.adaptive || tables.unseen.adaptive_switches > 0;
               is_on != (flag == "on")) {
        warnings.push_back(
            fmt::format("--adaptive-routing is left out for tables whose files show that it is {}",
                        is_on ? "on" : "off"));
    }
}

void add_partition_rules(const Inputs& inputs, const Fabric& fabric, Tables& tables, Warnings& warnings) {
    std::filesystem::path file = inputs.partitions;
    for (const std::string& folder : {inputs.tables, inputs.fabric}) {
        const std::filesystem::path inside = std::filesystem::path(folder) / kPartitionsConfName;
        if (std::error_code ignored; file.empty() && is_folder(folder) && exists(inside, ignored))
            file = inside;
    }
    if (file.empty()) return;
    tables.partition_rules = std::make_shared<PartitionRules>(read_partitions_conf(file, fabric, warnings));
    if (!tables.partitions) tables.partitions = {tables.partition_rules, &tables.partition_rules->partitions};
}

}  // namespace

void add_fabric_argument(CLI::App& arguments, Inputs& inputs) {
    arguments
        .add_option("FABRIC", inputs.fabric,
                    "Output of ibnetdiscover or iblinkinfo, ibdiagnet's folder or one of its files, "
                    "opensm-subnet.lst, an ibsim description, a plan in CSV, a folder of dumps, or - for "
                    "standard input")
        ->required();
    add_node_name_map_option(arguments, inputs.node_name_map);
}

void add_tables_argument(CLI::App& arguments, Inputs& inputs) {
    arguments.add_option("TABLES", inputs.tables,
                         "opensm-lfts.dump, opensm.fdbs, output of dump_fts or ibroute, ibdiagnet's folder, "
                         "a folder of dumps, or -; may be left out when FABRIC is such a folder");
    add_adaptive_routing_option(arguments, inputs);
}

void add_adaptive_routing_option(CLI::App& arguments, Inputs& inputs) {
    arguments
        .add_option("--adaptive-routing", inputs.adaptive_routing,
                    "Whether the switches route adaptively, where the files do not tell")
        ->check(CLI::IsMember({"on", "off"}));
}

void add_partitions_option(CLI::App& arguments, Inputs& inputs) {
    arguments
        .add_option("--partitions", inputs.partitions,
                    "OpenSM's partitions.conf (default: one in the folder)")
        ->type_name("FILE");
}

void add_counters_options(CLI::App& arguments, CounterInputs& counters) {
    arguments
        .add_option("--counters", counters.samples,
                    "A sample of port counters, after any that FABRIC holds; twice for two")
        ->expected(1, 2)
        ->allow_extra_args(false)
        ->type_name("SAMPLE");
    add_interval_option(arguments, counters);
}

void add_node_name_map_option(CLI::App& arguments, std::string& path) {
    arguments.add_option("--node-name-map", path, "Names for nodes: a GUID and a quoted name on each line")
        ->type_name("FILE");
}

void add_expected_option(CLI::App& arguments, std::vector<std::string>& paths) {
    arguments
        .add_option("--expected", paths,
                    "An earlier capture or a cabling plan: names the switches, hosts and cables that differ. "
                    "Repeat it for a plan in several files")
        ->allow_extra_args(false)
        ->type_name("FABRIC");
}

void add_interval_option(CLI::App& arguments, CounterInputs& counters) {
    arguments
        .add_option("--interval", counters.seconds,
                    "Between the two samples of counters (default: as they or their files tell)")
        ->check(real_number(1e-6, 1e9))
        ->type_name("SECONDS");
}

void add_json_flag(CLI::App& arguments, bool& json) {
    arguments.add_flag("--json", json, "Print the result as JSON");
}

bool folder_holds(const std::string& path, Content content) {
    return is_folder(path) && !survey_folder(path)[content].empty();
}

Fabric load_fabric(const Inputs& inputs) {
    return read_with_warnings([&](Warnings& warnings, Notes& notes) {
        return read_fabric(inputs.fabric,
                           {inputs.node_name_map, inputs.lmc, inputs.relies_on_vls, inputs.labelled},
                           warnings, &notes);
    });
}

Fabric load_expected(const std::vector<std::string>& paths, const Inputs& inputs, const Fabric& fabric) {
    const auto load = [&](const std::string& path) {
        return load_fabric({.fabric = path, .node_name_map = inputs.node_name_map, .labelled = &fabric});
    };
    if (paths.size() == 1) return load(paths.front());
    std::vector<std::pair<std::string, FabricPlan>> plans;
    plans.reserve(paths.size());
    for (const std::string& path : paths) plans.emplace_back(file_name(path), load(path).plan());
    return Fabric(joined_plans(plans));
}

Tables load_tables(const Inputs& inputs, const Fabric& fabric) {
    if (inputs.tables.empty() && !is_folder(inputs.fabric)) {
        if (fabric.switchless_host_count() > 0 && fabric.switches().empty())
            return {.unicast = ForwardingTables(fabric)};
        throw Error("TABLES is missing; it can be left out only when FABRIC is a folder that holds them");
    }
    return read_with_warnings([&](Warnings& warnings, Notes& notes) {
        Tables tables =
            read_tables(inputs.tables.empty() ? inputs.fabric : inputs.tables, fabric, warnings, &notes);
        apply_adaptive_routing_flag(inputs.adaptive_routing, tables, warnings);
        add_partition_rules(inputs, fabric, tables, warnings);
        return tables;
    });
}

PortPartitions load_partitions(const Inputs& inputs, const Fabric& fabric) {
    return read_with_warnings([&](Warnings& warnings, Notes&) {
        Tables tables;
        if (inputs.partitions.empty() && is_folder(inputs.fabric))
            tables.partitions = read_port_partitions(inputs.fabric, fabric, warnings);
        if (!tables.partitions) add_partition_rules(inputs, fabric, tables, warnings);
        return tables.partitions ? tables.partitions->by_port(fabric) : PortPartitions();
    });
}

void assume_adaptivity(const Inputs& inputs, const Fabric& fabric, Tables& tables) {
    const auto& nodes = fabric.plan().nodes;
    tables.unseen.adaptive_switches = std::ranges::count(nodes, Adaptivity::On, &Node::adaptivity);
    tables.unseen.adaptivity =
        std::ranges::all_of(nodes, [](const Node& node) { return node.adaptivity == Adaptivity::Untold; });
    Warnings warnings;
    apply_adaptive_routing_flag(inputs.adaptive_routing, tables, warnings);
    print_warnings(warnings);
}

std::optional<SampledActivity> load_activity(const Inputs& inputs, const CounterInputs& counters,
                                             const Sides& sides) {
    std::optional<SampledActivity> sampled = read_with_warnings([&](Warnings& warnings, Notes&) {
        return read_activity(sides, inputs.fabric, counters.samples, counters.seconds, warnings);
    });
    if (counters.seconds && !(sampled && sampled->activity.has_rises()))
        throw Error("--interval has no effect on one sample of counters, or none; give two");
    return sampled;
}

void print_warnings(const Warnings& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "ibweave: warning: {}\n", warning);
}

void print_notes(const Notes& notes) {
    for (const std::string& note : notes) fmt::print(stderr, "ibweave: {}\n", note);
}

void print_json(const nlohmann::json& value) {
    print_any_json(value);
}

void print_json(const nlohmann::ordered_json& value) {
    print_any_json(value);
}

}  // namespace ibweave
