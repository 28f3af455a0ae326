#include "frontend/history_file.h"

#include "inputs/json_text.h"

namespace ibweave {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChangeInstead, stages, entries, moved_share, dark_pairs, peak_load)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChangeRecord, time, mode, engine, cause, is_complete, seconds, stages,
                                   entries, moved_share, repaired_pairs, dark_pairs, had_loop, peak_load)

namespace {

constexpr unsigned kHistoryFormat = 1;

[[noreturn]] void refuse(const std::string& source, const std::exception& reason) {
    throw Error("{} is no history: {}; give the file that the plugin has written", source,
                reading_fault(reason));
}

}  // namespace

nlohmann::json history_json(const std::vector<ChangeRecord>& changes) {
    nlohmann::json all = nlohmann::json::array();
    for (const ChangeRecord& change : changes) {
        nlohmann::json& json = all.emplace_back(change);
        json["healing_seconds"] = change.healing_seconds ? nlohmann::json(*change.healing_seconds) : nullptr;
        json["instead"] = change.instead ? nlohmann::json(*change.instead) : nullptr;
    }
    return {{"format", kHistoryFormat}, {"changes", std::move(all)}};
}

std::vector<ChangeRecord> history_from(const nlohmann::json& json, const std::string& source) {
    try {
        if (json.at("format") != kHistoryFormat)
            throw Error("{} is in another format; use the ibweave of the plugin's version", source);
        std::vector<ChangeRecord> changes;
        for (const nlohmann::json& entry : json.at("changes")) {
            ChangeRecord& change = changes.emplace_back(entry.get<ChangeRecord>());
            if (!entry.at("healing_seconds").is_null())
                change.healing_seconds = entry["healing_seconds"].get<double>();
            if (!entry.at("instead").is_null()) change.instead = entry["instead"].get<ChangeInstead>();
        }
        return changes;
    } catch (const nlohmann::json::exception& reason) {
        refuse(source, reason);
    }
}

std::vector<ChangeRecord> history_in(const std::string& text, const std::string& source) {
    try {
        return history_from(nlohmann::json::parse(text), source);
    } catch (const nlohmann::json::exception& reason) {
        refuse(source, reason);
    }
}

}  // namespace ibweave
