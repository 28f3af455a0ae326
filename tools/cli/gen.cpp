#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "formats/text/output_file.h"
#include "formats/topology/cable_list.h"
#include "formats/topology/ibnetdiscover.h"
#include "frontend/number_checks.h"
#include "generators/generate.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/rate_flag.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct GenRequest {
    std::string spec;
    Faults faults;
    Fittings fittings;
    std::optional<LinkRate> rate;
    std::string output;
    std::string plan;
    bool json = false;
};

bool is_file(const std::string& output) {
    return !output.empty() && output != "-";
}

void check_gen_outputs(const GenRequest& request) {
    if (request.plan == "-" && (request.output == "-" || request.json))
        throw Error("only one of -o, --plan and --json can use standard output; name a file for --plan");
    const auto place = [](const std::string& path) {
        return weakly_canonical(std::filesystem::absolute(path));
    };
    if (is_file(request.plan) && is_file(request.output) && place(request.plan) == place(request.output))
        throw Error("-o and --plan name the same file; give each its own");
}

// So that nobody takes the default rate for that of a real cluster.
std::string needs_words(const GenRequest& request, const Fabric& fabric) {
    const LinkRate rate = request.fittings.rate;
    return fmt::format("Switches need {}{}. Links are {}, {:g} Gb/s{}.",
                       counted(ports_needed(fabric.plan()), "port"),
                       request.fittings.radix > 0 ? fmt::format(" of their {}", request.fittings.radix) : "",
                       rate.name(), rate.gbps(), request.rate ? "" : "; --rate gives others");
}

ExitCode run_gen(GenRequest request) {
    check_gen_outputs(request);
    request.fittings.rate = request.rate.value_or(LinkRate{});
    if (!request.faults.scramble) std::swap(request.faults.absent, request.faults.spare);
    const Fabric fabric(generate(request.spec, request.faults, request.fittings));
    const std::string description = unslowed_ibsim_text(fabric.plan());
    const bool to_file = is_file(request.output);
    if (to_file) write_file(request.output, description);
    if (is_file(request.plan)) write_file(request.plan, cable_list_text(fabric));
    if (request.json) {
        nlohmann::ordered_json json{{"spec", request.spec}, {"switch_cables", switch_cable_count(fabric)}};
        json.update(size_json(fabric));
        json.update({{"ports_needed", ports_needed(fabric.plan())}, {"rate", request.fittings.rate.name()}});
        json[to_file ? "file" : "description"] = to_file ? request.output : description;
        if (!request.plan.empty()) json["plan_file"] = request.plan;
        print_json(json);
    } else if (request.plan == "-" || request.output == "-" ||
               (request.output.empty() && request.plan.empty())) {
        fmt::print("{}", request.plan == "-" ? cable_list_text(fabric) : description);
        print_notes({needs_words(request, fabric)});
    } else {
        for (const std::string& file : {request.output, request.plan}) {
            if (!file.empty()) fmt::print("Wrote {}: {}\n", file, fabric_words(fabric));
        }
        fmt::print("{}\n", needs_words(request, fabric));
    }
    return ExitCode::Fine;
}

}  // namespace

Action define_gen(CLI::App& arguments) {
    const auto request = std::make_shared<GenRequest>();
    Faults& faults = request->faults;
    Fittings& fittings = request->fittings;
    arguments.add_option("SPEC", request->spec, "The topology and its size; see below")->required();
    as_output(arguments.add_option("-o,--output", request->output, "Write here, not to standard output"))
        ->type_name("FILE");
    as_output(
        arguments.add_option("--plan", request->plan, "Write the list of cables for an installer, as CSV"))
        ->type_name("FILE");
    const auto add_number = [&](const char* name, auto& number, const char* help) {
        return arguments.add_option(name, number, help)->check(whole_number());
    };
    add_number("--cut", faults.cut, "Remove this many cables between switches");
    add_number("--drop", faults.drop, "Remove this many switches that have no hosts");
    add_number("--absent", faults.absent, "Remove this many hosts: the last ones, or any with --scramble");
    add_rate_option(arguments, request->rate, "Of every cable, as in NDR or 2xHDR (default: SDR)");
    arguments
        .add_option("--radix", fittings.radix, "The ports of a switch; a fabric that needs more is refused")
        ->check(CLI::Range(1U, kMaxPorts).description(""))
        ->type_name("N");
    arguments.add_flag("--scramble", faults.scramble,
                       "Shuffle GUIDs and port numbers, and hide the switches' roles");
    add_number("--seed", faults.seed, "For all random choices")->capture_default_str();
    add_number("--parallel", fittings.parallel, "Cables in place of each cable between switches")
        ->capture_default_str();
    add_number("--lmc", fittings.lmc, "Give each host 2^LMC LIDs")->capture_default_str();
    arguments.add_flag("--aggregation-nodes", fittings.aggregation_nodes,
                       "Add a SHARP aggregation node to each switch");
    add_json_flag(arguments, request->json);
    arguments.footer("SPEC is one of:\n" + spec_help() +
                     "\nFaults always leave the switches connected.\n\n"
                     "Example:\n  ibweave gen xgft:18,36:1,9 --cut 4 -o tree.net");
    return [request] { return run_gen(*request); };
}

}  // namespace ibweave
