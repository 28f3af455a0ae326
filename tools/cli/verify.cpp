#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "tools/cli/common/accounts.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct VerifyRequest {
    Inputs inputs;
    bool strict = false;
    bool hosts_only = false;
    unsigned sl = 0;
    unsigned threads = 0;
};

std::string verify_text(const Account& account, const Assessment& assessment, const Findings& findings) {
    Judgement judgement = account.judgement.value();
    std::string differences;
    for (const Finding& finding : findings) {
        if (finding.topic != Topic::Partitions) continue;
        judgement.headline += fmt::format(" {} {}.", judgement.passes() ? "But" : "Also,", finding.title);
        differences += finding_text(finding, false, "--json");
    }
    return verdict_text(*account.fabric, assessment, judgement) +
           (account.partitions ? partitions_text(*account.fabric, *account.partitions) : "") + differences +
           also_found_text(findings, {Topic::Routes, Topic::Partitions});
}

ExitCode run_verify(const VerifyRequest& request) {
    const Fabric fabric = load_fabric(request.inputs);
    const Tables tables = load_tables(request.inputs, fabric);
    Account account(fabric);
    account.check(tables, request.strict, request.threads);
    add_counters(account, request.inputs, {}, &tables);
    const Judgement& judgement = account.judgement.value();
    const Assessment assessment =
        assess(fabric, tables, account.verdict.value(), tables.partitions_by_port(fabric),
               static_cast<Sl>(request.sl), request.threads);
    const Findings findings = account.findings();
    const bool passes = (request.hosts_only ? judgement.serves_hosts() : judgement.passes()) &&
                        std::ranges::count(findings, Topic::Partitions, &Finding::topic) == 0;
    if (request.inputs.json) {
        nlohmann::ordered_json json = verdict_json(fabric, assessment, judgement);
        json["passes"] = passes;
        if (account.partitions) json["partitions"] = partitions_json(fabric, *account.partitions);
        json["findings"] = findings_json(findings);
        print_json(json);
    } else {
        fmt::print("{}", verify_text(account, assessment, findings));
    }
    return passes ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_verify(CLI::App& arguments) {
    constexpr unsigned kMostThreads = 256;
    const auto request = std::make_shared<VerifyRequest>();
    add_fabric_argument(arguments, request->inputs);
    add_tables_argument(arguments, request->inputs);
    add_partitions_option(arguments, request->inputs);
    arguments.add_flag("--strict", request->strict,
                       "Also fail on a credit loop that only management traffic closes");
    arguments
        .add_flag("--hosts-only", request->hosts_only,
                  "Fail only for traffic between hosts, as a gate under ftree must")
        ->excludes("--strict");
    arguments.add_option("--sl", request->sl, "The SL for the verdict on one fixed SL")
        ->check(CLI::Range(0U, kSlCount - 1))
        ->capture_default_str();
    arguments.add_option("--threads", request->threads, "0 for one per core")
        ->check(CLI::Range(0U, kMostThreads))
        ->capture_default_str();
    add_json_flag(arguments, request->inputs.json);
    arguments.footer(
        "Exit codes: 0 safe; 1 a pair cannot reach each other, host traffic can deadlock, multicast or "
        "SL2VL is broken, some routes are unknown, or ports differ from partitions.conf; 2 bad "
        "input.\n\nExamples:\n  ibweave verify "
        "fabric.ibnetdiscover "
        "/var/log/opensm-lfts.dump\n"
        "  ibweave dump -o today && ibweave verify today");
    return [request] { return run_verify(*request); };
}

}  // namespace ibweave
