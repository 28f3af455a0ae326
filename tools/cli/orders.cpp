// drain, undrain, rebalance and restore: the plugin previews each, and carries it out.
#include <fmt/format.h>

#include <memory>

#include "base/counts.h"
#include "frontend/number_checks.h"
#include "live/counter_queries.h"
#include "live/mad_port.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/manager_link.h"

namespace ibweave {
namespace {

using Kind = DeskAnswer::Kind;

struct OrderArguments {
    DeskRequest request;
    std::string socket{};
    unsigned watch_seconds = 0;
    bool json = false;
};

std::shared_ptr<OrderArguments> add_order_flags(CLI::App& arguments, const std::string& examples) {
    auto given = std::make_shared<OrderArguments>(OrderArguments{{arguments.get_name()}});
    arguments.add_flag("--dry-run", given->request.dry_run, "Only show what would happen");
    arguments.add_option("--timeout", given->request.timeout, "How long to wait for the switches")
        ->check(whole_number())
        ->check(CLI::Range(1U, DeskRequest::kLongestTimeout).description(""))
        ->type_name("SECONDS")
        ->capture_default_str();
    add_socket_option(arguments, given->socket);
    add_json_flag(arguments, given->json);
    arguments.footer(
        "Exit codes: 0 done, 1 refused or not complete, 2 bad input or no subnet manager.\n\nExamples:\n" +
        examples);
    return given;
}

void add_parts(CLI::App& arguments, DeskRequest& request) {
    arguments.add_option("PART", request.names, "A SWITCH, or SWITCH:PORT for a cable")->required();
}

void add_allow_loss(CLI::App& arguments, DeskRequest& request) {
    arguments.add_flag("--allow-loss", request.allow_loss,
                       "Accept the host pairs that it names as going dark for a moment");
}

void print_lines(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) fmt::print("{}\n", plain(line));
    std::fflush(stdout);
}

ExitCode conclude(const OrderArguments& given, nlohmann::json preview, const DeskAnswer& last) {
    if (last.kind == Kind::BadInput) throw Error("{}", plain(fmt::format("{}", fmt::join(last.lines, "; "))));
    const bool is_done = last.kind == Kind::Done;
    if (given.json) {
        preview.update({{"done", is_done && !given.request.dry_run},
                        {"refusals", is_done ? std::vector<std::string>() : last.lines}});
        print_json(preview);
    } else if (is_done) {
        print_lines(last.lines);
    } else {
        for (const std::string& line : last.lines) fmt::print(stderr, "ibweave: {}\n", plain(line));
    }
    return is_done ? ExitCode::Fine : ExitCode::Finding;
}

ExitCode give_order(const OrderArguments& given) {
    nlohmann::json preview = nlohmann::json::object();
    const DeskAnswer last =
        ask_manager(socket_to_use(given.socket), given.request, [&](const DeskAnswer& answer) {
            preview = answer.result;
            if (!given.json) print_lines(answer.lines);
        });
    return conclude(given, preview, last);
}

// The plugin has no counters unless PerfMgr runs, so they are read from here, through the manager's port.
std::vector<std::string> error_faults(const OrderArguments& given, const nlohmann::json& ports) {
    const Status status = ask_status(given.socket);
    std::vector<PortAddress> addresses;
    for (const nlohmann::json& port : ports) addresses.push_back({port.at("lid"), port.at("port")});
    std::vector<std::optional<std::uint64_t>> errors;
    try {
        errors = new_errors_at(local_port_with(Guid{std::stoull(status.writer.port_guid, nullptr, 16)}),
                               addresses, std::chrono::seconds(given.watch_seconds));
    } catch (const Error& failure) {
        return {fmt::format("the error counters were not read: {}, or give --force", failure.what())};
    }
    std::vector<std::string> faults;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const std::string name = ports[i].at("name");
        if (const std::optional<std::uint64_t> count = errors[i]; !count) {
            faults.push_back(
                name +
                " gives no error counters, or one is full; clear them with `perfquery -R`, or give --force");
        } else if (*count > 0) {
            faults.push_back(fmt::format("{} counted {} in {} s; replace its cable, or give --force", name,
                                         counted(*count, "error"), given.watch_seconds));
        }
    }
    return faults;
}

ExitCode undrain(const OrderArguments& given) {
    if (given.request.force) return give_order(given);
    DeskRequest trial = given.request;
    trial.dry_run = true;
    nlohmann::json preview = nlohmann::json::object();
    const DeskAnswer last = ask_manager(socket_to_use(given.socket), trial,
                                        [&](const DeskAnswer& answer) { preview = answer.result; });
    if (last.kind != Kind::Done) return conclude(given, preview, last);
    const nlohmann::json& ports = preview.at("ports");
    if (std::vector<std::string> faults =
            ports.empty() ? std::vector<std::string>() : error_faults(given, ports);
        !faults.empty())
        return conclude(given, preview, {Kind::Refused, std::move(faults)});
    if (!given.json && !ports.empty())
        print_lines({fmt::format("Checked {}: in place, at full rate, and no error in {} s.",
                                 counted(ports.size() / 2.0, "cable"), given.watch_seconds)});
    return give_order(given);
}

}  // namespace

Action define_drain(CLI::App& arguments) {
    const auto given = add_order_flags(
        arguments,
        "  ibweave drain leaf-3:19 --reason 'ticket 4711'\n  ibweave drain 'spine-[1-2]' --dry-run");
    add_parts(arguments, given->request);
    arguments.add_option("--reason", given->request.reason, "A note for the status")->type_name("TEXT");
    arguments.add_flag("--force", given->request.force,
                       "Even if hosts would be cut off, or the peak load would more than double");
    return [given] { return give_order(*given); };
}

Action define_undrain(CLI::App& arguments) {
    constexpr unsigned kUsualWatch = 5, kLongestWatch = 3600;
    const auto given =
        add_order_flags(arguments, "  ibweave undrain leaf-3:19\n  ibweave undrain spine-1 --watch 60");
    add_parts(arguments, given->request);
    given->watch_seconds = kUsualWatch;
    arguments.add_option("--watch", given->watch_seconds, "How long the cables must count no error")
        ->check(whole_number())
        ->check(CLI::Range(1U, kLongestWatch).description(""))
        ->type_name("SECONDS")
        ->capture_default_str();
    arguments.add_flag("--force", given->request.force, "Without a check of place, rate or errors");
    return [given] { return undrain(*given); };
}

Action define_rebalance(CLI::App& arguments) {
    const auto given = add_order_flags(arguments, "  ibweave rebalance --dry-run\n  ibweave rebalance");
    add_allow_loss(arguments, given->request);
    return [given] { return give_order(*given); };
}

Action define_restore(CLI::App& arguments) {
    const auto given = add_order_flags(arguments, "  ibweave dump -o before\n  ibweave restore before");
    // opensm works in another folder.
    arguments
        .add_option_function<std::string>(
            "FOLDER",
            [given](const std::string& folder) {
                given->request.names = {std::filesystem::absolute(folder)};
            },
            "Tables that `dump`, `route` or OpenSM has saved")
        ->required();
    add_allow_loss(arguments, given->request);
    return [given] { return give_order(*given); };
}

}  // namespace ibweave
