#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cabling/faults.h"
#include "formats/text/line_reader.h"
#include "tools/cli/common/cabling_json.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct CablingArguments {
    Inputs inputs;
    std::string expected;
    bool detail = false;
};

std::string cabling_headline(const cabling::Inspection& found, bool differs) {
    if (found.expectation) {
        return fmt::format("{} {}.",
                           differs ? "DIFFERENT: the cabling departs from" : "SAME: the cabling matches",
                           found.expectation->source);
    }
    return differs ? "ODD: some of the cabling needs a look." : "FINE: no fault was found in the cabling.";
}

void print_fault_group(const cabling::FaultGroup& group, bool detail) {
    const std::size_t most_faults = detail ? SIZE_MAX : 10, most_lines = detail ? SIZE_MAX : 5;
    const auto print_rest = [](std::string_view indent, std::size_t count, std::size_t most) {
        if (count > most) fmt::print("{}and {} more; --detail lists all\n", indent, count_text(count - most));
    };
    fmt::print("\n{}:\n", group.title);
    for (std::size_t fault = 0; fault < std::min(group.faults.size(), most_faults); ++fault) {
        const std::vector<std::string>& lines = group.faults[fault];
        for (std::size_t line = 0; line < std::min(lines.size(), most_lines); ++line)
            fmt::print("  {} {}\n", line == 0 ? '-' : ' ', lines[line]);
        print_rest("    ", lines.size(), most_lines);
    }
    print_rest("  ", group.faults.size(), most_faults);
}

ExitCode run_cabling(const CablingArguments& arguments) {
    const Fabric fabric = load_fabric(arguments.inputs);
    const cabling::Inspection found =
        arguments.expected.empty()
            ? cabling::inspect(fabric)
            : cabling::inspect(fabric, file_name(arguments.expected),
                               load_expected(arguments.expected, arguments.inputs, fabric));
    const std::vector<cabling::FaultGroup> groups = fault_groups(fabric, found);
    const std::string headline = cabling_headline(found, !groups.empty());
    const std::vector<std::string> notes = caveats(found);
    if (arguments.inputs.json) {
        nlohmann::ordered_json json{{"same", groups.empty()}, {"headline", headline}, {"notes", notes}};
        json.update(inspection_json(fabric, found));
        print_json(json);
    } else {
        fmt::print("{}\nFabric: {}; {} (inferred).\n", headline, fabric_words(fabric), found.shape.summary);
        for (const cabling::FaultGroup& group : groups) print_fault_group(group, arguments.detail);
        if (!notes.empty()) fmt::print("\n{}\n", fmt::join(notes, "\n"));
    }
    return groups.empty() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_cabling(CLI::App& app) {
    const auto arguments = std::make_shared<CablingArguments>();
    add_fabric_argument(app, arguments->inputs);
    add_expected_option(app, arguments->expected);
    app.add_flag("--detail", arguments->detail, "List every fault, not only the first ten of each kind");
    add_json_flag(app, arguments->inputs.json);
    app.footer(
        "Without --expected, the cables are compared with the shape that is inferred from them.\n"
        "Exits with 1 on a difference.\n\n"
        "Examples:\n"
        "  ibweave cabling today.ibnd\n"
        "  ibweave cabling today.ibnd --expected last-week.ibnd\n"
        "  ibweave gen xgft:18,36:1,9 --plan plan.csv && ibweave cabling today.ibnd --expected plan.csv");
    return [arguments] { return run_cabling(*arguments); };
}

}  // namespace ibweave
