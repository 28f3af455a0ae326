#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/cli/inputs.h"
#include "tools/cli/try_result.h"
#include "tools/cli/try_settings.h"
#include "tools/cli/verdict_output.h"

namespace ibweave {
namespace {

struct SafetyWords {
    const char* json;
    const char* table;
};

SafetyWords words_for(Safety safety) {
    constexpr std::array<SafetyWords, 4> kWords{{{"safe", "safe"},
                                                 {"granted_sls_only", "only on its SLs"},
                                                 {"credit_loop", "CAN DEADLOCK"},
                                                 {"lost_pairs", "LOSES TRAFFIC"}}};
    return kWords.at(raw(safety));
}

double over_bound(double load, double bound) {
    return bound > 0 ? load / bound : 1;
}

// The last cell is free text, and takes no part in the column widths.
using TableRow = std::vector<std::string>;

std::string safety_cell(const Score& score) {
    std::string text = words_for(score.safety).table;
    if (score.safety == Safety::Broken) return text;
    if (const std::uint64_t lost = score.verdict.management.lost_pairs; lost > 0) {
        text += fmt::format("; {} lost", counted(lost, "management pair"));
    }
    return score.management_loop ? text + " (*)" : text;
}

TableRow attempt_row(const std::string& engine, const Attempt& attempt, bool by_speed) {
    if (!attempt.score) return {engine, (attempt.refused ? "refuses: " : "failed: ") + attempt.reason};
    const Score& score = *attempt.score;
    const Metrics& metrics = score.metrics;
    TableRow row{engine, fmt::format("{:.4f}", score.seconds), count_text(score.verdict.peak_load),
                 fmt::format("{:.2f}", over_bound(score.verdict.peak_load, metrics.load_bound))};
    if (by_speed) {
        row.push_back(
            fmt::format("{:.2f}", over_bound(metrics.peak_load_by_speed, metrics.load_bound_by_speed)));
    }
    row.push_back(fmt::format("{:.3f}", metrics.bisection_bandwidth));
    // Routes that do not arrive load nothing, which would flatter the engine.
    if (score.verdict.hosts.lost_pairs > 0) std::fill(row.begin() + 2, row.end(), "-");
    row.insert(row.end(), {std::to_string(score.vl_count), count_text(score.verdict.hosts.lost_pairs),
                           safety_cell(score)});
    return row;
}

void print_table_rows(const std::vector<TableRow>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const TableRow& row : rows) {
        for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    for (const TableRow& row : rows) {
        fmt::print("{:<{}}", row.front(), widths.front());
        for (std::size_t i = 1; i + 1 < row.size(); ++i) fmt::print("  {:>{}}", row[i], widths[i]);
        fmt::print("  {}\n", row.back());
    }
}

template <class Predicate>
const Score* find_score(const Comparison& comparison, Predicate matches) {
    for (const EngineResult& result : comparison.results) {
        if (result.first.score && matches(*result.first.score)) return &*result.first.score;
        const std::optional<Attempt>& later = result.after_failure;
        if (later && later->score && matches(*later->score)) return &*later->score;
    }
    return nullptr;
}

void print_failure_table(const Comparison& comparison, TableRow heading, bool by_speed) {
    heading.insert(heading.end() - 1, "entries changed");
    std::vector<TableRow> rows{heading};
    for (const EngineResult& result : comparison.results) {
        if (!result.after_failure) continue;
        TableRow& row = rows.emplace_back(attempt_row(result.engine, *result.after_failure, by_speed));
        if (result.after_failure->score) row.insert(row.end() - 1, count_text(result.changed_entries));
    }
    if (rows.size() == 1) return;
    fmt::print("\nAfter {} fails:\n", comparison.failed_part);
    print_table_rows(rows);
}

void print_footnotes(const Comparison& comparison) {
    if (find_score(comparison, [](const Score& score) { return score.safety == Safety::GrantedSls; })) {
        fmt::print(
            "\nonly on its SLs: free of deadlock while every application uses the SL that its path query "
            "returns.\nrdma_cm, IPoIB and Lustre do; UCX and NCCL do not, and can deadlock.\n");
    }
    if (find_score(comparison, [](const Score& score) { return score.management_loop; })) {
        fmt::print("\n(*) Management traffic, to or from switches, closes a credit loop.\n");
    }
}

nlohmann::ordered_json attempt_json(const Attempt& attempt) {
    if (!attempt.score)
        return {{"status", attempt.refused ? "refused" : "failed"}, {"reason", attempt.reason}};
    const Score& score = *attempt.score;
    return {{"status", "routed"},
            {"seconds", score.seconds},
            {"qos", score.qos},
            {"safety", words_for(score.safety).json},
            {"lost_host_pairs", score.verdict.hosts.lost_pairs},
            {"lost_management_pairs", score.verdict.management.lost_pairs},
            {"management_credit_loop", score.management_loop},
            {"vls", score.vl_count},
            {"sls", score.sl_count},
            {"peak_load", score.verdict.peak_load},
            {"load_bound", score.metrics.load_bound},
            {"peak_load_by_speed", score.metrics.peak_load_by_speed},
            {"load_bound_by_speed", score.metrics.load_bound_by_speed},
            {"bisection_bandwidth", score.metrics.bisection_bandwidth},
            {"shift_bandwidth", score.metrics.shift_bandwidth},
            {"stretch", score.metrics.stretch}};
}

}  // namespace

void print_comparison(const Comparison& comparison) {
    const Score* any = find_score(comparison, [](const Score&) { return true; });
    fmt::print("{}, {}", counted(comparison.hosts, "host"),
               counted(comparison.switches, "switch", "switches"));
    if (any != nullptr)
        fmt::print("; no routing has a peak load below {}", count_text(any->metrics.load_bound));
    fmt::print("\n");

    const bool by_speed = any != nullptr && any->metrics.mixed_speeds;
    TableRow heading{"engine", "seconds", "peak load", "/ bound", "bisection", "VLs", "lost pairs", "safety"};
    if (by_speed) heading.insert(heading.begin() + 4, "by link speed");
    std::vector<TableRow> rows{heading};
    for (const EngineResult& result : comparison.results) {
        rows.push_back(attempt_row(result.engine, result.first, by_speed));
    }
    print_table_rows(rows);
    print_failure_table(comparison, heading, by_speed);
    print_footnotes(comparison);
}

void print_comparison_json(const Comparison& comparison) {
    nlohmann::ordered_json whole{{"hosts", comparison.hosts}, {"switches", comparison.switches}};
    if (!comparison.failed_part.empty()) whole["failed"] = comparison.failed_part;
    for (const EngineResult& result : comparison.results) {
        nlohmann::ordered_json entry{{"engine", result.engine}, {"built_in", !is_our_engine(result.engine)}};
        entry.update(attempt_json(result.first));
        if (result.after_failure) {
            entry["after_failure"] = attempt_json(*result.after_failure);
            if (result.after_failure->score)
                entry["after_failure"]["changed_entries"] = result.changed_entries;
        }
        whole["engines"].push_back(std::move(entry));
    }
    print_json(whole);
}

}  // namespace ibweave
