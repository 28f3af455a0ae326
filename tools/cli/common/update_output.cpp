#include "tools/cli/common/update_output.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/counts.h"

namespace ibweave {
namespace {

const char* kind_of(const Stage& stage) {
    constexpr std::array kNames{"mend", "move", "blank", "sl2vl", "await"};
    return kNames.at(raw(stage.kind));
}

}  // namespace

std::string update_text(const Update& update) {
    constexpr std::size_t kStagesListed = 12;
    const std::vector<Stage>& stages = update.plan.stages;
    std::string text = fmt::format("Plan: {}.\n", update.summary());
    for (const std::string& warning : update.warnings()) text += fmt::format("  Warning: {}.\n", warning);
    for (std::size_t i = 0; i < std::min(stages.size(), kStagesListed); ++i) {
        text += stages[i].kind == Stage::Kind::Sl2Vl
                    ? fmt::format("  {:>2}  write the SL2VL tables\n", i + 1)
                    : fmt::format("  {:>2}  {} {}\n", i + 1,
                                  stages[i].kind == Stage::Kind::Repair ? "repair" : kind_of(stages[i]),
                                  counted(stages[i].writes.size(), "entry", "entries"));
    }
    if (stages.size() > kStagesListed)
        text += fmt::format("  and {} more; --json lists all\n", stages.size() - kStagesListed);
    return text;
}

nlohmann::ordered_json update_json(const Update& update) {
    nlohmann::ordered_json stages = nlohmann::ordered_json::array();
    for (const Stage& stage : update.plan.stages)
        stages.push_back({{"kind", kind_of(stage)}, {"entries", stage.writes.size()}});
    return {{"stages", stages},
            {"entries", update.verdict.entries},
            {"moved_share", update.verdict.moved_share()},
            {"moved_pairs", update.verdict.moved_pairs},
            {"mended_pairs", update.verdict.repaired_pairs},
            {"dark_pairs", update.verdict.dark_pairs},
            {"intermediate_tables", update.plan.waypoints},
            {"begins_with_loop", update.plan.begins_with_loop},
            {"warnings", update.warnings()}};
}

}  // namespace ibweave
