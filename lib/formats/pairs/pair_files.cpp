#include "formats/pairs/pair_files.h"

#include <charconv>
#include <cmath>

#include "base/counts.h"
#include "fabric/names.h"
#include "formats/pairs/perftest_output.h"
#include "formats/text/columns.h"
#include "formats/text/spreadsheet.h"

namespace ibweave {
namespace {

constexpr FileLimits kResultLimits{256 * kMebibyte, true};

// kNone unless just one fits.
EndpointId tested_host(const Names& names, std::string_view text) {
    const auto& endpoints = names.fabric().endpoints();
    std::vector<EndpointId> found = names.find(text);
    if (found.empty()) {
        const NamedPort named = names.find_port(text);
        found = named.node;
        std::erase_if(found, [&](EndpointId id) { return raw(endpoints[id].node_port) != named.port; });
    }
    std::erase_if(found,
                  [&](EndpointId id) { return !endpoints[id].is_host() || endpoints[id].lid_count == 0; });
    return found.size() == 1 ? found.front() : EndpointId(kNone);
}

std::string tested_host_cell(const Names& names, EndpointId id) {
    const Endpoint& host = names.fabric().endpoints()[id];
    const std::string& description = names.fabric().endpoint_node(id).description;
    for (const std::string& name :
         {description, fmt::format("{} port {}", description, raw(host.node_port))}) {
        std::string cell = spreadsheet_cell(name);
        if (tested_host(names, spreadsheet_cells(cell, ',').front()) == id) return cell;
    }
    return guid_text(host.guid);
}

std::optional<double> gbps_in(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    double gbps = 0;
    const auto [end, fault] = std::from_chars(cell.data(), cell.data() + cell.size(), gbps);
    const bool is_number =
        fault == std::errc() && end == cell.data() + cell.size() && std::isfinite(gbps) && gbps >= 0;
    return is_number ? std::optional(gbps) : std::nullopt;
}

class ResultReader {
public:
    ResultReader(LineReader& lines, const Names& names, std::vector<PairResult>& results)
        : lines_(lines), names_(names), results_(results) {}

    void read() {
        while (lines_.next()) {
            if (!layout_ && starts_perftest_output(lines_.line()))
                return read_perftest_output(lines_, names_.fabric(), results_);
            if (lines_.line().starts_with('#') || take_headings() || !(layout_ || take_first_row())) {
                lines_.skip();
            } else {
                read_row();
            }
        }
    }

private:
    struct Layout {
        char separator;
        std::size_t source, destination, gbps, width;
    };
    static constexpr std::array kSeparators{';', '\t', '|', ','};

    std::vector<std::string> cells(char separator) const {
        return spreadsheet_cells(std::string(lines_.indent()).append(lines_.line()), separator);
    }

    bool take_headings() {
        if (layout_ && !Scanner(lines_.line()).seek("gb")) return false;
        for (const char separator : kSeparators) {
            const std::vector<std::string> row = cells(separator);
            const Column source = find_column(row, {"source", "src", "from"}),
                         destination = find_column(row, {"destination", "dest", "dst", "to"}),
                         gbps = find_column(row, {"gbps", "gbit/s"});
            if (!source || !destination) continue;
            if (!gbps) lines_.fail("no column is called gbps; add one with each test's Gbit/s");
            layout_ = {separator, *source, *destination, *gbps, row.size()};
            return true;
        }
        return false;
    }

    bool take_first_row() {
        for (const char separator : kSeparators) {
            const std::vector<std::string> row = cells(separator);
            if (row.size() != 3 || !gbps_in(row[2]) || tested_host(names_, row[0]) == kNone) continue;
            layout_ = {separator, 0, 1, 2, 3};
            return true;
        }
        return false;
    }

    void read_row() {
        std::vector<std::string> row = read_spreadsheet_row(lines_, layout_->separator);
        if (row.size() > layout_->width && !row[layout_->width].empty())
            lines_.fail("this row has more cells than the first; write a decimal point, or quote the number");
        row.resize(layout_->width);
        const std::string& figure = row[layout_->gbps];
        if (is_any_of(figure, {"", "-", "na", "n/a", "nan", "none", "failed", "error", "timeout"})) return;
        const std::optional<double> gbps = gbps_in(figure);
        if (!gbps)
            lines_.fail("\"{}\" is no bandwidth; give Gbit/s, or nothing if the test failed",
                        printable(figure));
        const PairTest test{host_in(row[layout_->source]), host_in(row[layout_->destination])};
        if (test.source != kNone && test.destination != kNone && test.source != test.destination)
            results_.push_back({test, *gbps});
    }

    EndpointId host_in(const std::string& cell) {
        const EndpointId id = tested_host(names_, cell);
        if (id == kNone)
            lines_.warn("\"{}\" names no one adapter, so this row is left out; use the plan's names",
                        printable(cell));
        return id;
    }

    LineReader& lines_;
    const Names& names_;
    std::vector<PairResult>& results_;
    std::optional<Layout> layout_;
};

std::vector<std::filesystem::path> result_files(const std::filesystem::path& path) {
    if (!std::filesystem::is_directory(path)) return {path};
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::directory_entry& entry :
         std::filesystem::recursive_directory_iterator(path)) {
        if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
            files.push_back(entry);
        if (files.size() > kMaxPairResults)
            throw Error("{} has more than {} files; give the folder of one plan", file_name(path),
                        count_text(kMaxPairResults));
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

std::string test_plan_text(const Names& names, const TestPlan& plan) {
    std::string text = "round,source,destination\n";
    for (std::size_t round = 0; round < plan.size(); ++round) {
        // The order of the hosts is that of their switches and ports.
        TestRound tests = plan[round];
        std::ranges::sort(tests, {}, &PairTest::source);
        for (const PairTest test : tests)
            text += fmt::format("{},{},{}\n", round + 1, tested_host_cell(names, test.source),
                                tested_host_cell(names, test.destination));
    }
    return text;
}

std::vector<PairResult> read_pair_results(const std::vector<std::string>& paths, const Names& names,
                                          Warnings& warnings) {
    constexpr std::size_t kMostWarnings = 20;
    std::vector<PairResult> results;
    std::vector<std::string> empty;
    Warnings all;
    for (const std::string& path : paths) {
        for (const std::filesystem::path& file : result_files(path)) {
            const std::size_t before = results.size();
            LineReader lines(file, kResultLimits, all);
            ResultReader(lines, names, results).read();
            if (results.size() == before) empty.push_back(lines.name());
            if (results.size() > kMaxPairResults)
                throw Error("{} has more than {} results; give those of one plan", file_name(path),
                            count_text(kMaxPairResults));
        }
    }
    if (results.empty())
        throw Error(
            "{} holds no result{}; give CSV with source,destination,gbps, or the output of ib_write_bw",
            file_name(paths.at(0)), all.empty() ? "" : " (" + all.front() + ")");
    warnings.insert(warnings.end(), all.begin(), all.begin() + std::min(all.size(), kMostWarnings));
    if (all.size() > kMostWarnings) warnings.emplace_back("further warnings on the results are left out");
    if (!empty.empty())
        warnings.push_back(fmt::format("no result is in {}, first {}; see why those tests failed",
                                       counted(empty.size(), "file"), empty.front()));
    return results;
}

}  // namespace ibweave
