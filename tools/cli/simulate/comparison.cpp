#include "tools/cli/simulate/comparison.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/printable.h"
#include "formats/text/spreadsheet.h"
#include "report/chart.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/text_table.h"

namespace ibweave {
namespace {

struct SimLine {
    std::string label;
    std::span<const std::unique_ptr<Experiment>> seeds;

    std::size_t run_count() const { return seeds.front()->run_count(); }

    // The mean and the range. Nothing unless every seed has the figure.
    std::optional<report::Datum> spread(std::size_t run, const Yardstick::Figure& figure) const {
        std::vector<double> values;
        for (const std::unique_ptr<Experiment>& seed : seeds) {
            const Json value = seed->figures(run).at(figure.key);
            if (value.is_null()) return std::nullopt;
            values.push_back(figure.scale * value.get<double>());
        }
        return report::Datum{0, std::accumulate(values.begin(), values.end(), 0.0) / values.size(),
                             std::ranges::min(values), std::ranges::max(values)};
    }

    // Empty if all is well.
    std::string trouble(std::size_t run) const {
        for (const std::unique_ptr<Experiment>& seed : seeds) {
            const sim::SimResult& result = *seed->named_runs()[run].result;
            if (result.deadlock) return "DEADLOCK";
            if (result.packets.lost > 0) return "LOST PACKETS";
            if (!seed->has_finished()) return "NEVER FINISHES";
        }
        return seeds.front()->setting().credit_loop.empty() ? "" : "has a credit loop";
    }
};

std::vector<SimLine> lines_of(const SimComparison& comparison) {
    std::vector<SimLine> lines;
    for (std::size_t first = 0; first < comparison.variants.size(); first += comparison.seed_count) {
        const Variant& variant = comparison.variants[first];
        const std::string label = variant.label.empty() ? printable(variant.engine) : variant.label;
        lines.push_back({label.empty() ? "these tables" : label,
                         std::span(comparison.experiments).subspan(first, comparison.seed_count)});
    }
    return lines;
}

// With the list of its values where a setting has several.
Json shared_record(const SimComparison& comparison) {
    Json shared = *comparison.experiments.front()->setting().record;
    for (const auto& [key, value] : shared.items()) {
        Json values = Json::array();
        for (const std::unique_ptr<Experiment>& each : comparison.experiments) {
            const Json& own = each->setting().record->at(key);
            if (std::find(values.begin(), values.end(), own) == values.end()) values.push_back(own);
        }
        if (values.size() > 1) value = std::move(values);
    }
    return shared;
}

Json run_row(const Experiment& experiment, std::size_t run) {
    const sim::SimResult& result = *experiment.named_runs()[run].result;
    Json row = experiment.figures(run);
    std::uint64_t messages = 0;
    for (const auto& [kind, count] : result.control_messages) messages += count;
    row.update({{"vl_count", result.vl_count},
                {"control_messages", messages},
                {"lost_packets", result.packets.lost},
                {"deadlock", result.deadlock.has_value()}});
    row.update(*experiment.setting().record);
    return row;
}

// With the load or the size, if there is only one.
std::string comparison_title(const Experiment& first) {
    const Yardstick yardstick = first.yardstick();
    const bool has_one = first.run_count() == 1 && yardstick.swept.key != nullptr;
    return yardstick.traffic + (has_one ? ", at " + first.named_runs().front().name : "") +
           (first.setting().options.adaptive != nullptr ? ", routed adaptively" : "");
}

std::string csv_cell(const Json& value) {
    return value.is_null()     ? ""
           : value.is_string() ? spreadsheet_cell(value.get<std::string>())
                               : value.dump();
}

TextRow comparison_row(const SimLine& line, std::size_t run, const Yardstick& yardstick) {
    TextRow row{run == 0 ? line.label : ""};
    if (line.run_count() > 1) row.push_back(count_text(line.spread(run, yardstick.swept).value().y));
    for (const Yardstick::Figure& figure : yardstick.figures) {
        const std::optional<report::Datum> point = line.spread(run, figure);
        row.push_back(!point ? "-" : fmt::format("{:.{}f}", point->y, figure.decimals));
        if (point && line.seeds.size() > 1)
            row.back() += fmt::format(" +- {:.{}f}", (point->highest - point->lowest) / 2, figure.decimals);
    }
    row.push_back(line.trouble(run));
    return row;
}

report::Chart comparison_chart(const std::vector<SimLine>& lines, const Yardstick& yardstick,
                               const Yardstick::Figure& figure) {
    const bool is_by_size = yardstick.swept.key == std::string_view("bytes");
    report::Chart chart{.title = yardstick.traffic,
                        .x_label = is_by_size ? "log2 of the size in bytes" : yardstick.swept.words,
                        .y_label = figure.words};
    for (const SimLine& line : lines) {
        const std::size_t number = chart.lines.size();
        report::Series& series = chart.lines.emplace_back(report::Series{
            line.label,
            report::series_colour(number),
            {},
            number / report::kSeriesColours % 2 == 0 ? report::Stroke::Solid : report::Stroke::Dashed});
        for (std::size_t run = 0; run < line.run_count(); ++run) {
            const double swept = line.spread(run, yardstick.swept).value().y;
            if (const std::optional<report::Datum> point = line.spread(run, figure))
                series.points.emplace_back(*point).x = is_by_size ? std::log2(swept) : swept;
        }
        if (const std::string trouble = line.trouble(line.run_count() - 1); !trouble.empty())
            series.name += ": " + trouble;
    }
    return chart;
}

}  // namespace

std::string comparison_text(const SimComparison& comparison) {
    const Experiment& first = *comparison.experiments.front();
    const Yardstick yardstick = first.yardstick();
    std::vector<TextRow> rows{{""}};
    if (first.run_count() > 1) rows.front().emplace_back(yardstick.swept.words);
    for (const Yardstick::Figure& figure : yardstick.figures) rows.front().emplace_back(figure.words);
    rows.front().emplace_back();
    for (const SimLine& line : lines_of(comparison)) {
        for (std::size_t run = 0; run < line.run_count(); ++run)
            rows.push_back(comparison_row(line, run, yardstick));
    }
    return fmt::format(
        "Traffic  {}\nRun      {}{}\n\n{}", comparison_title(first), origin_words(first.setting()),
        comparison.seed_count > 1
            ? fmt::format("; the mean of {} seeds, and half their range", comparison.seed_count)
            : "",
        text_table(rows, 1, true));
}

nlohmann::ordered_json comparison_json(const SimComparison& comparison) {
    const Yardstick yardstick = comparison.experiments.front()->yardstick();
    const auto line_json = [&](const SimLine& line) {
        Json points = Json::array();
        for (std::size_t run = 0; run < line.run_count(); ++run) {
            Json& point = points.emplace_back(Json::object());
            if (yardstick.swept.key != nullptr)
                point[yardstick.swept.key] = line.seeds.front()->figures(run).at(yardstick.swept.key);
            for (const Yardstick::Figure& figure : yardstick.figures) {
                const std::optional<report::Datum> own = line.spread(run, {figure.key});
                point[figure.key] =
                    own ? Json{{"mean", own->y}, {"lowest", own->lowest}, {"highest", own->highest}} : Json();
            }
        }
        return Json{{"label", line.label},
                    {"points", points},
                    {"results", json_of_each(line.seeds, [](const std::unique_ptr<Experiment>& seed) {
                         return seed->json();
                     })}};
    };
    return {{"version", IBWEAVE_VERSION},
            {"traffic", yardstick.traffic},
            {"settings", shared_record(comparison)},
            {"lines", json_of_each(lines_of(comparison), line_json)}};
}

std::string comparison_csv(const SimComparison& comparison) {
    std::string text = "line";
    const Json first = run_row(*comparison.experiments.front(), 0);
    for (const auto& [key, value] : first.items()) text += ',' + key;
    for (std::size_t i = 0; i < comparison.experiments.size(); ++i) {
        for (std::size_t run = 0; run < comparison.experiments[i]->run_count(); ++run) {
            text += '\n' + spreadsheet_cell(comparison.variants[i].label);
            for (const Json& value : run_row(*comparison.experiments[i], run)) text += ',' + csv_cell(value);
        }
    }
    return text + '\n';
}

std::string comparison_svg(const SimComparison& comparison) {
    const Yardstick yardstick = comparison.experiments.front()->yardstick();
    const std::vector<SimLine> lines = lines_of(comparison);
    const std::string record = record_text(shared_record(comparison));
    if (lines.front().run_count() > 1) {
        std::vector<report::Chart> charts(yardstick.figures.size());
        std::ranges::transform(yardstick.figures, charts.begin(), [&](const Yardstick::Figure& figure) {
            return comparison_chart(lines, yardstick, figure);
        });
        return report::charts_svg(charts, record);
    }
    std::vector<report::Datum> bars;
    for (const SimLine& line : lines) {
        bars.push_back(line.spread(0, yardstick.figures.front()).value_or(report::Datum{}));
        bars.back().label = line.label + (line.trouble(0).empty() ? "" : ": " + line.trouble(0));
    }
    return report::ranking_svg(comparison_title(*comparison.experiments.front()),
                               yardstick.figures.front().words, bars, record);
}

}  // namespace ibweave
