#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cabling/faults.h"
#include "formats/text/line_reader.h"
#include "tools/cli/common/accounts.h"
#include "tools/cli/common/cabling_json.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct CablingArguments {
    Inputs inputs;
    std::vector<std::string> expected;
    bool detail = false;
};

std::string cabling_headline(const cabling::Inspection& found, bool differs, bool has_bad_cables) {
    if (found.expectation) {
        return fmt::format(
            "{} {}.{}", differs ? "DIFFERENT: the cabling departs from" : "SAME: the cabling matches",
            found.expectation->source, has_bad_cables ? " The counters show cables with errors." : "");
    }
    return differs || has_bad_cables ? "ODD: some of the cabling needs a look."
                                     : "FINE: no fault was found in the cabling.";
}

ExitCode run_cabling(const CablingArguments& arguments) {
    const Fabric fabric = load_fabric(arguments.inputs);
    Account account(fabric);
    add_expectation(account, arguments.expected, arguments.inputs);
    add_counters(account, arguments.inputs);
    const cabling::Inspection& found = account.inspection;
    Findings findings = account.findings();
    // Without the tables, the roots would not be those that `counters` finds.
    std::erase_if(findings, [](const Finding& finding) {
        return finding.topic == Topic::Routes || finding.kind == FindingKind::Roots;
    });
    const bool differs = std::ranges::count(findings, Topic::Cabling, &Finding::topic) > 0;
    const bool has_bad_cables = account.counters && account.counters->has_bad_cables();
    const std::string headline = cabling_headline(found, differs, has_bad_cables);
    const std::vector<std::string> notes = caveats(fabric, found);
    if (arguments.inputs.json) {
        nlohmann::ordered_json json{{"same", !differs}, {"headline", headline}, {"notes", notes}};
        json.update(inspection_json(fabric, found));
        json["findings"] = findings_json(findings);
        print_json(json);
    } else {
        fmt::print("{}\nFabric: {}; {} (inferred).\n", headline, fabric_words(fabric), found.shape.summary);
        for (const Finding& finding : findings)
            fmt::print("{}", finding_text(finding, arguments.detail, "--detail"));
        if (!notes.empty()) fmt::print("\n{}\n", fmt::join(notes, "\n"));
    }
    return differs || (has_bad_cables && !found.expectation) ? ExitCode::Finding : ExitCode::Fine;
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
