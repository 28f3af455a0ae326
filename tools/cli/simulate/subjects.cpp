#include "tools/cli/simulate/subjects.h"

#include <fmt/format.h>

#include "analysis/verify/group_check.h"
#include "analysis/verify/judgement.h"
#include "engines/registry.h"
#include "fabric/stable_hash.h"
#include "formats/text/line_reader.h"
#include "formats/topology/ibnetdiscover.h"
#include "frontend/options.h"
#include "pipeline/route.h"
#include "routing/trees/legal_groups.h"

namespace ibweave {
namespace {

bool names_a_folder(const std::string& engine) {
    return std::ranges::count(engine_names(), engine) == 0 && std::filesystem::is_directory(engine);
}

void note_hashes(SimSubject& subject) {
    StableHash fabric, tables;
    const std::string description = ibnetdiscover_text(subject.fabric->plan());
    fabric.add(std::as_bytes(std::span(description)));
    for (std::size_t lid = 1; lid < subject.tables.unicast.lid_count(); ++lid)
        tables.add(std::as_bytes(subject.tables.unicast.toward(static_cast<Lid>(lid))));
    subject.fabric_hash = fmt::format("{:016x}", fabric.value());
    subject.tables_hash = fmt::format("{:016x}", tables.value());
}

}  // namespace

SimSubjects::SimSubjects(const SimulateArguments& arguments) : arguments_(arguments) {
    Inputs inputs = arguments.inputs;
    inputs.relies_on_vls = arguments.qos;
    fabric_ = std::make_shared<const Fabric>(load_fabric(inputs));
}

const SimSubject& SimSubjects::of(const Variant& variant) {
    const bool is_routed = !variant.engine.empty() && !names_a_folder(variant.engine);
    if (!is_routed && !variant.lanes.empty())
        throw Error("the tables in {} have their lanes already; leave --lanes out",
                    file_name(variant.engine));
    const std::tuple key{variant.engine, variant.lanes,
                         is_routed && engine_named(variant.engine).draws_lots ? variant.options.seed : 0};
    if (const auto known = made_.find(key); known != made_.end()) return known->second;
    Inputs inputs = arguments_.inputs;
    if (!variant.engine.empty()) inputs.fabric = variant.engine;
    SimSubject& subject = made_[key] =
        is_routed
            ? routed(variant)
            : loaded(inputs,
                     variant.engine.empty() ? fabric_ : std::make_shared<const Fabric>(load_fabric(inputs)));
    judge(subject);
    note_hashes(subject);
    return subject;
}

SimSubject SimSubjects::loaded(const Inputs& inputs, std::shared_ptr<const Fabric> fabric) const {
    SimSubject subject{inputs.tables.empty() ? inputs.fabric : inputs.fabric + " with " + inputs.tables,
                       std::move(fabric)};
    const Tables& tables = subject.tables = load_tables(inputs, *subject.fabric);
    if (const std::string doubt = doubt_on_adaptivity(*subject.fabric, tables);
        !doubt.empty() && !arguments_.adaptive)
        print_notes({"not checked: " + doubt});
    if (tables.has_choices() && arguments_.control.is_on)
        throw Error("--control is for static routes, and these tables route adaptively; leave it out");
    const bool has_own_groups = tables.adaptive && !tables.unseen.hides_routes();
    if (!arguments_.control.is_on && (!arguments_.adaptive || has_own_groups)) return subject;
    Warnings warnings;
    subject.rule = rule_of_tables(*subject.fabric, tables,
                                  inputs.tables.empty() ? inputs.fabric : inputs.tables, warnings);
    if (!subject.rule->was_stored && arguments_.control.allows[raw(control::Remedy::Reroute)])
        throw Error("--control reroute needs the turn rule of the tables; give a folder of `ibweave route`");
    print_warnings(warnings);
    return subject;
}

SimSubject SimSubjects::routed(const Variant& variant) const {
    Request request{.options = {.threads = arguments_.threads},
                    .qos = arguments_.qos,
                    .partitions = load_partitions(arguments_.inputs, *fabric_)};
    if (!variant.lanes.empty()) request.options.lanes = lane_mappings().at(variant.lanes);
    request.tuning.seed = variant.options.seed;
    try {
        Routing routing = route(*fabric_, engine_named(variant.engine), request);
        print_warnings(routing.warnings);
        return {arguments_.inputs.fabric, fabric_, std::move(routing.tables),
                RuleOfTables{*fabric_, std::move(routing.state.rule), true}};
    } catch (const Refusal& refusal) {
        throw Error("{} refuses: {}", variant.engine, refusal.what());
    }
}

void SimSubjects::judge(SimSubject& subject) const {
    if (arguments_.adaptive && subject.rule) {
        subject.assumed_groups = legal_groups(SwitchGraph::usable(subject.rule->fabric), subject.rule->rule,
                                              subject.tables.unicast);
        subject.credit_loop =
            credit_loop_over_groups(*subject.fabric, subject.tables.sl2vl, *subject.assumed_groups);
    }
    if (subject.credit_loop.empty())
        subject.credit_loop = verify(*subject.fabric, subject.tables, arguments_.threads).hosts.credit_loop;
}

}  // namespace ibweave
