#include <fmt/chrono.h>

#include <memory>

#include "base/counts.h"
#include "base/printable.h"
#include "frontend/history_file.h"
#include "frontend/manager_files.h"
#include "frontend/number_checks.h"
#include "frontend/read_files.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/manager_link.h"

namespace ibweave {
namespace {

struct HistoryArguments {
    std::string file, socket;
    unsigned last = 20;
    bool json = false;
};

std::vector<ChangeRecord> read_history(const std::filesystem::path& path) {
    const std::optional<StateFile> file = read_state_file(path);
    if (!file)
        throw Error("cannot read {}; give a file of OpenSM's cache that ends in {}", printable(path.string()),
                    kHistoryEnding);
    return history_in(file->text, file->source);
}

// The file serves while opensm is down, and for users who may not connect.
std::vector<ChangeRecord> find_history(const HistoryArguments& given) {
    if (!given.file.empty()) return read_history(given.file);
    if (const std::vector<std::filesystem::path> files = manager_files(kHistoryEnding);
        given.socket.empty() && files.size() == 1 && live_sockets().empty())
        return read_history(files.front());
    return history_from(ask_manager(socket_to_use(given.socket), {.command = "history", .timeout = 0}).result,
                        "the answer");
}

void print_change(const ChangeRecord& change) {
    constexpr std::int64_t kYear9999 = 253'402'300'799;
    const auto detail = [](const std::string& text) { fmt::print("  {}\n", text); };
    fmt::print("{:%F %T} UTC  {}, {}: {}\n", fmt::gmtime(std::clamp<std::int64_t>(change.time, 0, kYear9999)),
               plain(change.engine), plain(change.mode), plain(change.cause));
    detail(fmt::format("{} in {}{}; {:.2f}% of host pairs moved, {} dark; {}{}",
                       counted(change.entries, "entry", "entries"), counted(change.stages, "stage"),
                       change.is_complete ? "" : ", cut short", 100 * change.moved_share,
                       count_text(change.dark_pairs),
                       change.had_loop ? "A LOOP WAS POSSIBLE in transit" : "no loop in transit",
                       change.peak_load > 0 ? "; peak load " + count_text(change.peak_load) : ""));
    if (change.healing_seconds)
        detail(fmt::format("{} had a route again after {:.1f} ms",
                           counted(change.repaired_pairs, "host pair"), 1000 * *change.healing_seconds));
    if (const auto& ours = change.instead)
        detail(fmt::format("weave would have changed {} in {}; {:.2f}% moved, {} dark; peak load {}",
                           counted(ours->entries, "entry", "entries"), counted(ours->stages, "stage"),
                           100 * ours->moved_share, count_text(ours->dark_pairs),
                           count_text(ours->peak_load)));
}

ExitCode run_history(const HistoryArguments& given) {
    std::vector<ChangeRecord> changes = find_history(given);
    if (changes.size() > given.last) changes.erase(changes.begin(), changes.end() - given.last);
    if (given.json) {
        print_json(history_json(changes));
    } else if (changes.empty()) {
        fmt::print("No change of tables is on record.\n");
    } else {
        std::ranges::for_each(changes, print_change);
    }
    return ExitCode::Fine;
}

}  // namespace

Action define_history(CLI::App& arguments) {
    const auto given = std::make_shared<HistoryArguments>();
    CLI::Option* file = arguments.add_option(
        "FILE", given->file, "A history file (default: ask the plugin, or read its file in OpenSM's cache)");
    arguments.add_option("-n,--last", given->last, "How many changes to show")
        ->check(whole_number())
        ->type_name("N")
        ->capture_default_str();
    add_socket_option(arguments, given->socket);
    file->excludes("--socket");
    add_json_flag(arguments, given->json);
    arguments.footer(fmt::format("The plugin keeps the last {} changes.\n\nExample:\n  ibweave history -n 5",
                                 kMostChangesKept));
    return [given] { return run_history(*given); };
}

}  // namespace ibweave
