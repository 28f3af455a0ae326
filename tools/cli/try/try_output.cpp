#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/cli/common/inputs.h"
#include "tools/cli/common/text_table.h"
#include "tools/cli/common/verdict_output.h"
#include "tools/cli/try/try_result.h"
#include "tools/cli/try/try_settings.h"

namespace ibweave {
namespace {

using Grade = Judgement::Grade;

// With qos, opensm maps the SLs over all VLs; what counts is how many the engine's own traffic takes.
unsigned vls_taken(const Score& score) {
    return std::max(score.assessment.granted.vl_count, 1U);
}

double over_bound(double load, double bound) {
    return bound > 0 ? load / bound : 1;
}

struct ClassColumn {
    const char* heading;
    double DemandFigures::*figure;
    double DemandFigures::*bound = nullptr;  // null for a bandwidth

    std::string cell(const DemandFigures& demand) const {
        if (demand.*figure == 0) return "-";
        if (bound == nullptr) return fmt::format("{:.3f}", demand.*figure);
        return fmt::format("{} ({:.2f})", count_text(demand.*figure),
                           over_bound(demand.*figure, demand.*bound));
    }
};

// Those that not every fabric has.
struct Columns {
    bool by_speed = false;
    std::vector<ClassColumn> of_classes{};
};

Columns columns_for(const Assessment& assessment) {
    Columns columns{
        assessment.metrics.mixed_speeds,
        {{"the rest", &DemandFigures::rest_peak_load, &DemandFigures::rest_load_bound},
         {"first LIDs", &DemandFigures::first_lid_peak_load, &DemandFigures::first_lid_load_bound},
         {"rails", &DemandFigures::rail_bandwidth},
         {"partitions", &DemandFigures::tenant_bandwidth}}};
    std::erase_if(columns.of_classes,
                  [&](const ClassColumn& column) { return assessment.demand.*column.figure == 0; });
    return columns;
}

TextRow attempt_row(const std::string& engine, const Attempt& attempt, const Columns& columns) {
    if (!attempt.score) return {engine, (attempt.refused ? "refuses: " : "failed: ") + attempt.reason};
    const Score& score = *attempt.score;
    const Metrics& metrics = score.assessment.metrics;
    const double peak = score.assessment.verdict.peak_load;
    TextRow row{engine, fmt::format("{:.4f}", score.seconds), count_text(peak),
                fmt::format("{:.2f}", over_bound(peak, metrics.load_bound))};
    if (columns.by_speed) {
        row.push_back(
            fmt::format("{:.2f}", over_bound(metrics.peak_load_by_speed, metrics.load_bound_by_speed)));
    }
    for (const ClassColumn& column : columns.of_classes) row.push_back(column.cell(score.assessment.demand));
    row.push_back(fmt::format("{:.3f}", metrics.bisection_bandwidth));
    // Routes that do not arrive load nothing, which would flatter the engine.
    const std::uint64_t lost = score.judgement.unreachable_host_pairs;
    if (lost > 0) std::fill(row.begin() + 2, row.end(), "-");
    row.insert(row.end(), {std::to_string(vls_taken(score)), count_text(lost), score.judgement.brief});
    return row;
}

void print_table_rows(const std::vector<TextRow>& rows) {
    fmt::print("{}", text_table(rows, 1, true));
}

const Score* any_score(const Comparison& comparison) {
    for (const EngineResult& result : comparison.results) {
        if (result.first.score) return &*result.first.score;
    }
    return nullptr;
}

// Each judgement in full, once, with the engines that got it.
void print_judgements(const Comparison& comparison,
                      const std::function<const Attempt*(const EngineResult&)>& attempt_of) {
    std::vector<std::pair<std::string, std::vector<std::string>>> engines_by_text;
    for (const EngineResult& result : comparison.results) {
        const Attempt* attempt = attempt_of(result);
        if (attempt == nullptr || !attempt->score) continue;
        const std::string text = fmt::format("{}", fmt::join(attempt->score->judgement.lines(), "\n  "));
        auto same =
            std::ranges::find_if(engines_by_text, [&](const auto& entry) { return entry.first == text; });
        if (same == engines_by_text.end()) same = engines_by_text.insert(same, {text, {}});
        same->second.push_back(result.engine);
    }
    if (!engines_by_text.empty()) fmt::print("\n");
    for (const auto& [text, names] : engines_by_text) fmt::print("{}\n  {}\n", fmt::join(names, ", "), text);
}

void print_failure_table(const Comparison& comparison, TextRow heading, const Columns& columns) {
    heading.insert(heading.end() - 1, {"healed in", "entries changed"});
    std::vector<TextRow> rows{heading};
    for (const EngineResult& result : comparison.results) {
        if (!result.after_failure) continue;
        TextRow& row = rows.emplace_back(attempt_row(result.engine, *result.after_failure, columns));
        const std::string healed =
            result.healing ? fmt::format("{:.1f} ms", 1000 * result.healing->seconds) : "-";
        if (result.after_failure->score)
            row.insert(row.end() - 1, {healed, count_text(result.changed_entries)});
    }
    if (rows.size() == 1) return;
    fmt::print("\nAfter {} fails:\n", comparison.failed_part);
    print_table_rows(rows);
    print_judgements(comparison, [](const EngineResult& result) {
        return result.after_failure ? &*result.after_failure : nullptr;
    });
}

// The keys that `try` alone has.
nlohmann::ordered_json own_keys(const Score& score) {
    const Assessment& assessment = score.assessment;
    const Verdict& verdict = assessment.verdict;
    const char* safety =
        verdict.hosts.arrives() && score.judgement.grade != Grade::Unreachable ? "credit_loop" : "lost_pairs";
    bool has_management_loop = false;
    if (score.judgement.serves_hosts()) {
        safety = "safe";
        has_management_loop = !verdict.management.credit_loop.empty();
    } else if (score.judgement.grade == Grade::UnsafeOnAnySl) {
        safety = "granted_sls_only";
        has_management_loop = !assessment.granted.management.credit_loop.empty();
    }
    return {{"safety", safety}, {"management_credit_loop", has_management_loop}};
}

nlohmann::ordered_json attempt_json(const Attempt& attempt) {
    if (!attempt.score)
        return {{"status", attempt.refused ? "refused" : "failed"}, {"reason", attempt.reason}};
    const Score& score = *attempt.score;
    nlohmann::ordered_json json{
        {"status", "routed"}, {"seconds", score.seconds}, {"qos", score.assessment.has_sl2vl}};
    json.update(score.json);
    json.update(own_keys(score));
    return json;
}

nlohmann::ordered_json change_json(const EngineResult& result) {
    nlohmann::ordered_json json{{"host_entries_changed", result.changed_entries}, {"healing", nullptr}};
    if (const std::optional<TimeToHeal>& time = result.healing)
        json["healing"] = {
            {"seconds", time->seconds}, {"blocks", time->blocks}, {"floor_seconds", time->floor_seconds}};
    return json;
}

}  // namespace

void print_comparison(const Comparison& comparison) {
    const Score* any = any_score(comparison);
    fmt::print("{}, {}", counted(comparison.hosts, "host"),
               counted(comparison.switches, "switch", "switches"));
    if (any != nullptr)
        fmt::print("; no routing has a peak load below {}", count_text(any->assessment.metrics.load_bound));
    fmt::print("\n");
    if (!comparison.slow_cables.empty()) fmt::print("{}\n", comparison.slow_cables);

    const Columns columns = any != nullptr ? columns_for(any->assessment) : Columns{};
    if (any != nullptr && !any->assessment.demand.bottlenecks.empty()) {
        const DemandFigures& demand = any->assessment.demand;
        fmt::print("That is set by {}. Among the other {}, the bound is {}.\n",
                   fmt::join(demand.bottlenecks, ", and by "), counted(demand.rest_host_count, "host"),
                   count_text(demand.rest_load_bound));
    }
    TextRow heading{"engine", "seconds", "peak load", "/ bound"};
    if (columns.by_speed) heading.emplace_back("by link speed");
    for (const ClassColumn& column : columns.of_classes) heading.emplace_back(column.heading);
    heading.insert(heading.end(), {"bisection", "VLs", "lost pairs", "verdict"});
    std::vector<TextRow> rows{heading};
    for (const EngineResult& result : comparison.results) {
        rows.push_back(attempt_row(result.engine, result.first, columns));
    }
    print_table_rows(rows);
    print_judgements(comparison, [](const EngineResult& result) { return &result.first; });
    print_failure_table(comparison, heading, columns);
}

void print_comparison_json(const Comparison& comparison) {
    nlohmann::ordered_json whole{{"host_count", comparison.hosts}, {"switch_count", comparison.switches}};
    if (!comparison.failed_part.empty()) whole["failed"] = comparison.failed_part;
    for (const EngineResult& result : comparison.results) {
        nlohmann::ordered_json entry{{"engine", result.engine}, {"built_in", !is_our_engine(result.engine)}};
        entry.update(attempt_json(result.first));
        if (result.after_failure) {
            entry["after_failure"] = attempt_json(*result.after_failure);
            if (result.after_failure->score) entry["after_failure"].update(change_json(result));
        }
        whole["engines"].push_back(std::move(entry));
    }
    print_json(whole);
}

}  // namespace ibweave
