#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct VerifyRequest {
    Inputs inputs;
    bool strict = false;
    unsigned sl = 0;
    unsigned threads = 0;
};

ExitCode run_verify(const VerifyRequest& request) {
    const Fabric fabric = load_fabric(request.inputs);
    const Tables tables = load_tables(request.inputs, fabric);
    const Assessment assessment = assess(fabric, tables, verify(fabric, tables, request.threads),
                                         static_cast<Sl>(request.sl), request.threads);
    const Judgement judgement = judge(fabric, tables, assessment.verdict, request.strict, request.threads);
    if (request.inputs.json) {
        print_json(verdict_json(fabric, assessment, judgement));
    } else {
        fmt::print("{}", verdict_text(fabric, assessment, judgement));
    }
    return judgement.passes() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_verify(CLI::App& arguments) {
    constexpr unsigned kMostThreads = 256;
    const auto request = std::make_shared<VerifyRequest>();
    add_fabric_argument(arguments, request->inputs);
    add_tables_argument(arguments, request->inputs);
    arguments.add_flag("--strict", request->strict,
                       "Also fail on a credit loop that only management traffic closes");
    arguments.add_option("--sl", request->sl, "The SL for the verdict on one fixed SL")
        ->check(CLI::Range(0U, kSlCount - 1))
        ->capture_default_str();
    arguments.add_option("--threads", request->threads, "0 for one per core")
        ->check(CLI::Range(0U, kMostThreads))
        ->capture_default_str();
    add_json_flag(arguments, request->inputs.json);
    arguments.footer(
        "Exit codes: 0 safe; 1 a pair cannot reach each other, host traffic can deadlock, multicast or "
        "SL2VL is broken, or some routes are unknown; 2 bad input.\n\nExamples:\n  ibweave verify "
        "fabric.ibnetdiscover "
        "/var/log/opensm-lfts.dump\n"
        "  ibweave dump -o today && ibweave verify today");
    return [request] { return run_verify(*request); };
}

}  // namespace ibweave
