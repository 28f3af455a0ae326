// The arguments that subcommands share, and the loading of the files that they name.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "fabric/tables.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/folder.h"
#include "frontend/counter_samples.h"

namespace CLI {
class App;
}

namespace ibweave {

// The add_ functions bind to its members, so it must outlive the parsing of the arguments.
struct Inputs {
    std::string fabric;
    std::string tables{};  // empty: those in the folder `fabric`
    std::string node_name_map{};
    std::string adaptive_routing{};  // "on" or "off", where the files do not tell
    std::string partitions{};
    // As in ReadOptions; no argument here sets them.
    std::optional<unsigned> lmc{};
    bool relies_on_vls = false;
    const Fabric* labelled = nullptr;
    bool json = false;
};

struct CounterInputs {
    std::vector<std::string> samples{};
    std::optional<double> seconds{};
};

// FABRIC and --node-name-map.
void add_fabric_argument(CLI::App& arguments, Inputs& inputs);
// TABLES, which may be left out when FABRIC is a folder, and --adaptive-routing.
void add_tables_argument(CLI::App& arguments, Inputs& inputs);
void add_node_name_map_option(CLI::App& arguments, std::string& path);
void add_adaptive_routing_option(CLI::App& arguments, Inputs& inputs);
void add_partitions_option(CLI::App& arguments, Inputs& inputs);
void add_expected_option(CLI::App& arguments, std::vector<std::string>& paths);
// --counters and --interval.
void add_counters_options(CLI::App& arguments, CounterInputs& counters);
void add_interval_option(CLI::App& arguments, CounterInputs& counters);
void add_json_flag(CLI::App& arguments, bool& json);

bool folder_holds(const std::string& path, Content content);

// Each prints its warnings, and which files it picked.
Fabric load_fabric(const Inputs& inputs);
// A capture, or one or more plans, to compare with the `fabric` of `inputs`.
Fabric load_expected(const std::vector<std::string>& paths, const Inputs& inputs, const Fabric& fabric);
Tables load_tables(const Inputs& inputs, const Fabric& fabric);
// Those of --partitions, or else those that the folder `fabric` has for its ports or in its partitions.conf.
PortPartitions load_partitions(const Inputs& inputs, const Fabric& fabric);
// For tables that no file gave: notes in them what the fabric's capture, or else the flag, tells of adaptive
// routing.
void assume_adaptivity(const Inputs& inputs, const Fabric& fabric, Tables& tables);
std::optional<SampledActivity> load_activity(const Inputs& inputs, const CounterInputs& counters,
                                             const Sides& sides);

// To standard error.
void print_warnings(const Warnings& warnings);
void print_notes(const Notes& notes);
// To standard output, as ASCII. Bytes that are not UTF-8 become U+FFFD.
void print_json(const nlohmann::json& value);
void print_json(const nlohmann::ordered_json& value);

}  // namespace ibweave
