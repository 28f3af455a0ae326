#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/counts.h"
#include "base/host_name.h"
#include "frontend/command_socket.h"
#include "frontend/manager_files.h"
#include "frontend/number_checks.h"
#include "frontend/status_files.h"
#include "frontend/status_review.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/manager_link.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

constexpr const char* kUsualStatusFile = "/run/ibweave-status.json";

struct StatusRequest {
    std::string file, socket;
    unsigned max_age = 3 * Status::kRefreshSeconds;
    bool strict = false;
    bool json = false;
};

std::string ago(std::int64_t time) {
    return age_words(time, std::time(nullptr));
}

// The file may have been edited, and must not steer the terminal.
void print_row(std::string_view label, std::string text) {
    fmt::print("{}", labelled_row(label, plain(std::move(text))));
}

void print_list(std::string_view label, const std::vector<std::string>& lines) {
    constexpr std::size_t kListed = 3;
    for (std::size_t i = 0; i < std::min(lines.size(), kListed); ++i)
        print_row(i == 0 ? label : "", lines[i]);
    if (lines.size() > kListed)
        print_row("", fmt::format("and {} more; --json lists all", lines.size() - kListed));
}

void print_control(const Status::Control& control) {
    if (control.mode == "off") return;
    print_row("Controller", fmt::format("{}; last poll {}", control.mode, ago(control.last_poll)));
    print_list("Congestion", control.roots);
    std::vector<std::string> in_force, advice;
    for (const auto& [name, remedy] : control.remedies) {
        in_force.insert(in_force.end(), remedy.in_force.begin(), remedy.in_force.end());
        advice.insert(advice.end(), remedy.advice.begin(), remedy.advice.end());
    }
    print_list("In force", in_force);
    print_list("Advice", advice);
}

void print_managers(const Status& status) {
    std::vector<std::string> lines;
    lines.reserve(status.other_managers.size());
    for (const Status::OtherManager& other : status.other_managers)
        lines.push_back(fmt::format("\"{}\" ({}), {}, priority {}", other.name, other.port_guid, other.state,
                                    other.priority));
    print_list(status.master ? "Other managers" : "Master", lines);
}

void print_mode(const Status& status) {
    if (status.mode == kModeNames[raw(Mode::Observing)])
        print_row("Mode", "observing: ibweave sends nothing");
    if (status.mode == kModeNames[raw(Mode::Guarding)])
        print_row("Mode", "guarding: ibweave sends that engine's tables in stages");
    if (status.mode == kModeNames[raw(Mode::Keeping)])
        print_row("Mode", "keeping: only faults are repaired, until `ibweave rebalance`");
    if (const AlternativeFigures& other = status.alternative; !other.engine.empty())
        print_row("Alternative",
                  fmt::format(
                      "{}: peak load {}; bandwidth {} against {}; {:.2f}% of host pairs would move, {} dark",
                      other.engine, count_text(other.peak_load), percent_text(other.bandwidth),
                      percent_text(other.bandwidth_in_force), 100 * other.moved_share,
                      count_text(other.dark_pairs)));
}

std::string drained_words(const Status::Drained& part) {
    return fmt::format("{}: {}{}", part.name,
                       !part.safe_to_pull ? "DO NOT PULL, " + part.reason
                       : part.is_down     ? "down"
                                          : "safe to pull",
                       part.note.empty() ? "" : " (" + part.note + ")");
}

void print_status(Status status, const std::vector<std::string>& findings) {
    if (!findings.empty()) {
        fmt::print("ATTENTION: {}.\n", fmt::join(findings, "; "));
    } else {
        fmt::print("{}", status.master ? "OK: the switches hold verified tables.\n"
                                       : "OK: this subnet manager is not the master.\n");
    }
    if (status.written == 0) return;
    print_row("Written", fmt::format("{}; last routed {}", ago(status.written), ago(status.last_sweep)));
    print_managers(status);
    print_list("Warning", status.warnings);
    if (!status.master) return;
    if (!status.phase.empty())
        print_row("Phase", fmt::format("{}, which began {}", status.phase, ago(status.phase_since)));
    if (!status.waiting_for.empty()) print_row("Waiting", status.waiting_for);
    print_list("Unreadable", status.file_faults);
    print_list("Ignored", status.ignored_lines);
    if (!status.fallback.empty()) print_row("Fallback", status.fallback);
    if (status.topology.empty()) return;
    if (!status.headline.empty()) print_row("Verdict", status.headline);
    print_row("Engine", fmt::format("{}, by {}", status.engine, status.method));
    print_row("Fabric", fmt::format("{}; {}, {}", status.topology, counted(status.host_count, "host"),
                                    counted(status.switch_count, "switch", "switches")));
    print_row("Peak load", fmt::format("{}; the bound is {}", count_text(status.peak_load),
                                       count_text(status.load_bound)));
    for (const auto& [label, text] : status.demand.rows()) print_row(label, text);
    print_mode(status);
    const Status::Change& change = status.last_change;
    print_row(
        "Last change",
        change.time == 0
            ? "none since the start"
            : fmt::format("{}: {}, {}; {:.2f}% of host pairs moved, {} dark; {:.3f} s", ago(change.time),
                          counted(change.stages, "stage"), counted(change.entries, "entry", "entries"),
                          100 * change.moved_share, count_text(change.dark_pairs), change.seconds));
    if (const Status::Healing& healing = status.last_healing; healing.time != 0) {
        print_row("Last healing",
                  fmt::format("{}: {} lost; {} back {:.1f} ms after the trap, by {}", ago(healing.time),
                              counted(healing.cables, "cable"), counted(healing.pairs, "host pair"),
                              1000 * healing.seconds, counted(healing.blocks, "block")));
    }
    if (!status.forgone.empty()) print_row("Forgone", status.forgone);
    print_list("Unresponsive", status.unresponsive);
    print_list("Missing switches", status.missing_switches);
    print_list("Missing cables", status.missing);
    print_list("Slow", status.slow);
    print_list("Suppressed", status.held);
    std::ranges::stable_sort(status.drained, {}, &Status::Drained::safe_to_pull);
    std::vector<std::string> drained;
    drained.reserve(status.drained.size());
    for (const Status::Drained& part : status.drained) drained.push_back(drained_words(part));
    print_list("Drained", drained);
    print_control(status.control);
}

// Only its own host can tell. A user who may not connect goes by the process.
bool has_ended(const Status::Writer& writer) {
    if (writer.pid <= 0 || writer.host != host_name()) return false;
    if (!writer.socket.empty() && writer.socket.size() <= kLongestSocketPath) {
        if (Connection::to(writer.socket)) return false;
        if (errno == ECONNREFUSED) return true;
    }
    return kill(static_cast<pid_t>(writer.pid), 0) != 0 && errno == ESRCH;
}

// Empty if the plugin is to be asked.
std::string file_to_read(const StatusRequest& request) {
    if (!request.file.empty() || !request.socket.empty()) return request.file;
    std::error_code ignored;
    const bool has_file = std::filesystem::exists(kUsualStatusFile, ignored);
    return (has_file && live_sockets().size() != 1) || manager_files(kSocketEnding).empty() ? kUsualStatusFile
                                                                                            : "";
}

ExitCode run_status(const StatusRequest& request) {
    const std::string file = file_to_read(request);
    Status status;
    StatusReview found;
    try {
        status = !file.empty() ? read_status(file) : ask_status(request.socket);
        found = review(status, std::time(nullptr), request.max_age, request.strict,
                       !file.empty() && has_ended(status.writer));
    } catch (const NoManager& silence) {
        found = {true, {silence.what()}};
    }
    const auto& [is_stale, findings] = found;
    if (request.json) {
        nlohmann::json json = status_json(status);
        json.update({{"stale", is_stale}, {"findings", findings}});
        print_json(json);
    } else {
        print_status(status, findings);
    }
    return findings.empty() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_status(CLI::App& arguments) {
    const auto request = std::make_shared<StatusRequest>();
    CLI::Option* file = arguments.add_option(
        "FILE", request->file,
        fmt::format("The plugin's --status-file (default: ask the plugin, or read {})", kUsualStatusFile));
    add_socket_option(arguments, request->socket);
    file->excludes("--socket");
    arguments
        .add_option("--max-age", request->max_age,
                    fmt::format("An older file is stale (default: {})", request->max_age))
        ->check(whole_number())
        ->type_name("SECONDS");
    arguments.add_flag(
        "--strict", request->strict,
        "Count missing and slow parts, forgone tables, ignored lines and warnings as findings too");
    add_json_flag(arguments, request->json);
    arguments.footer(
        "Exit codes: 0 healthy or standby, 1 stale or in need of attention, 2 no status to be had.\n\n"
        "Examples:\n  ibweave status\n  ibweave status /var/lib/opensm/status.json --strict");
    return [request] { return run_status(*request); };
}

}  // namespace ibweave
