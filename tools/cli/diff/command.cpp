#include "tools/cli/common/command.h"

#include <fmt/format.h>

#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "fabric/names.h"
#include "formats/folders/folder.h"
#include "formats/lists/part_list.h"
#include "tools/cli/common/accounts.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/diff/diff_output.h"

namespace ibweave {
namespace {

struct DiffRequest {
    std::string before, after;
    Inputs inputs;  // its fabric is --fabric
    bool detail = false;
    std::vector<std::string> switches;
};

// A folder's own topology comes first, then --fabric, and then the other side's.
Inputs inputs_for_side(const DiffRequest& request, const std::string& side, const std::string& other) {
    const auto has_topology = [](const std::string& path) {
        return is_folder(path) && survey_folder(path).contains(Content::Topology);
    };
    Inputs inputs = request.inputs;
    inputs.tables = side;
    if (has_topology(side)) inputs.fabric = side;
    if (inputs.fabric.empty() && has_topology(other)) inputs.fabric = other;
    if (inputs.fabric.empty()) {
        throw Error("{} is not a folder with a topology in it; give the topology with --fabric",
                    printable(side));
    }
    return inputs;
}

std::vector<SwitchId> switches_asked_for(const DiffRequest& request, const Fabric& before,
                                         const Fabric& after) {
    std::vector<SwitchId> found;
    for (const std::string& name : request.switches) {
        for (const Part& part : find_parts(after, name)) {
            if (before.find_switch(after.switches()[part.at].guid) == kNone)
                throw Error("{} is only in B; name a switch that both sides have",
                            switch_name(after, part.at));
            found.push_back(part.at);
        }
    }
    return found;
}

Account account_of_side(const Fabric& fabric, const Tables& tables, const Inputs& inputs) {
    Account account(fabric);
    account.check(tables);
    if (inputs.fabric == inputs.tables) add_counters(account, inputs, {}, &tables);
    return account;
}

ExitCode run_diff(const DiffRequest& request) {
    const Inputs a = inputs_for_side(request, request.before, request.after);
    const Inputs b = inputs_for_side(request, request.after, request.before);
    const Fabric old_fabric = load_fabric(a);
    const Fabric new_fabric = a.fabric == b.fabric ? old_fabric : load_fabric(b);
    std::array<Tables, 2> tables;
    parallel_for(tables.size(), 0, [&](std::size_t side, unsigned) {
        tables[side] = side == 0 ? load_tables(a, old_fabric) : load_tables(b, new_fabric);
    });
    const Account then = account_of_side(old_fabric, tables[0], a);
    Account now = account_of_side(new_fabric, tables[1], b);
    const DiffSide before{old_fabric, tables[0], then.verdict.value()},
        after{new_fabric, tables[1], now.verdict.value()};
    const TablesDiff diff = diff_tables(before, after);
    if (diff.entries_compared == 0 && !diff.empty()) {
        print_warnings({"A and B have no switch in common, so they may be different fabrics"});
    }
    DiffView view{before,
                  after,
                  diff,
                  then.judgement.value(),
                  now.judgement.value(),
                  request.detail,
                  switches_asked_for(request, old_fabric, new_fabric)};
    view.update = plan_change(before, after, diff, now);
    view.found_before = then.findings();
    view.found_after = now.findings();
    request.inputs.json ? print_json(diff_json(view)) : fmt::print("{}", diff_text(view));
    return diff.empty() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_diff(CLI::App& arguments) {
    const auto request = std::make_shared<DiffRequest>();
    arguments.add_option("A", request->before, "Before: a folder of dumps, or a file of tables")->required();
    arguments.add_option("B", request->after, "After: the same")->required();
    arguments
        .add_option("--fabric", request->inputs.fabric, "The topology, for a side that has none of its own")
        ->type_name("FILE");
    arguments.add_flag("--detail", request->detail,
                       "List every node and cable, and the counts for each switch");
    arguments
        .add_option("--switch", request->switches,
                    "List this switch's changed entries; by name or GUID; repeatable")
        ->type_name("SWITCH")
        ->allow_extra_args(false);
    add_adaptive_routing_option(arguments, request->inputs);
    add_node_name_map_option(arguments, request->inputs.node_name_map);
    add_json_flag(arguments, request->inputs.json);
    arguments.footer(
        "Matches by GUID, so a reassigned LID is no change.\nExit codes: 0 the same, 1 different, 2 bad "
        "input.\n\n"
        "Examples:\n  ibweave diff yesterday today --detail\n"
        "  ibweave diff old-lfts.dump new-lfts.dump --fabric fabric.ibnetdiscover --switch leaf-3");
    return [request] { return run_diff(*request); };
}

}  // namespace ibweave
