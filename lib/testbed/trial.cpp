#include "testbed/trial.h"

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/topology/ibnetdiscover.h"
#include "testbed/probe/record.h"

namespace ibweave {
namespace {

OpensmSettings with_probe(OpensmSettings settings) {
    settings.plugins.push_back(find_plugin("libibweave_probe.so"));
    return settings;
}

std::string_view text_after(std::string_view text, std::string_view mark) {
    const std::size_t at = text.find(mark);
    return at == std::string_view::npos ? text : text.substr(at + mark.size());
}

// OpenSM's own engines log their reason in no fixed form: take the first error, or else the last remark.
std::string built_in_refusal(std::string_view log) {
    std::istringstream lines{std::string(text_after(log, "Entering MASTER state"))};
    std::string reason = "no reason in opensm's log";
    for (std::string line; std::getline(lines, line);) {
        if (line.find(": cannot build ") != std::string::npos) break;
        if (line.find("No routing engine able") != std::string::npos) break;
        if (line.find(" -> ") == std::string::npos) continue;
        const std::string_view message = text_after(line, " -> ");
        const bool names_function = message.find(": ") < message.find(' ');
        reason = printable(names_function ? text_after(message, ": ") : message);
        if (line.find(" 0x01 -> ") != std::string::npos) break;
    }
    if (reason.ends_with(':')) reason.pop_back();  // details follow on lines of their own
    // With no_fallback it does not fall back.
    return reason.substr(0, reason.find(" - falling back"));
}

}  // namespace

std::filesystem::path find_plugin(const std::string& file_name) {
    const std::filesystem::path beside = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const std::filesystem::path installed = (beside / IBWEAVE_LIBDIR_FROM_BINDIR).lexically_normal();
    for (const std::filesystem::path& folder : {beside, installed, installed / "ibweave"}) {
        if (exists(folder / file_name)) return folder / file_name;
    }
    throw Error("cannot find {} in {} or {}; install ibweave-opensm, or build with -DIBWEAVE_PLUGIN=ON",
                file_name, beside.string(), installed.string());
}

Trial::Trial(FabricPlan plan, OpensmSettings settings, const std::vector<CableId>& unplugged)
    : plan_(std::move(plan)),
      sim_(ibsim_text(plan_)),
      sm_(sim_without(unplugged), with_probe(std::move(settings))) {}

const Ibsim& Trial::sim_without(const std::vector<CableId>& cables) {
    for (const CableId cable : cables) unplug(cable);
    return sim_;
}

std::optional<RecordedSweep> Trial::collect(Sweep sweep) {
    // Unless told so, one would wait in vain for the probe, or take a missing engine for a refusal.
    for (const char* complaint : {"Failed to open event plugin", "Error loading plugin"}) {
        if (const std::size_t at = sm_.log().find(complaint); at != std::string::npos) {
            throw Error("opensm says: {}. Build ibweave against the headers of the installed opensm",
                        last_line(sm_.log().substr(at, sm_.log().find('\n', at) - at)));
        }
    }
    if (sweep == Sweep::Refused) return std::nullopt;
    sm_.wait_for_log(probe::kRecordedLine);
    // A subnet that lives on what is left of earlier tables comes up too.
    if (sm_.sweep_log().find(" keeps what is left of the last good tables") != std::string::npos)
        return std::nullopt;
    return read_recorded_sweep(sm_.folder().path() / probe::kRecordFile, plan_);
}

std::optional<RecordedSweep> Trial::fail(Guid at, std::optional<Port> port) {
    constexpr Seconds kPatience(2);
    const std::string node = node_id(*std::ranges::find(plan_.nodes, at, &Node::guid));
    sm_.expect_sweep();
    failed_at_ = std::chrono::steady_clock::now();
    sim_.console(fmt::format("Unlink \"{}\"{}", node, port ? fmt::format("[{}]", raw(*port)) : ""));
    const auto has_trapped = [&] { return sm_.sweep_log().find(probe::kTrapLine) != std::string::npos; };
    return wait_until(has_trapped, kPatience) ? collect(sm_.wait()) : resweep();
}

std::string Trial::refusal() {
    const std::string log = sm_.sweep_log();
    const std::string_view ours = text_after(log, " refuses: ");
    return ours.size() < log.size() ? std::string(ours.substr(0, ours.find('\n'))) : built_in_refusal(log);
}

std::string Trial::end_of(CableId cable) const {
    const CableEnd& end = plan_.cables.at(cable).a;
    return fmt::format("\"{}\"[{}]", node_id(plan_.nodes[end.node]), raw(end.port));
}

}  // namespace ibweave
