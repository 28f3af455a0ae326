#include "formats/lists/flow_file.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/naming.h"
#include "formats/text/line_reader.h"

namespace ibweave {
namespace {

constexpr std::string_view kColumnSeparators = ",;\t";
constexpr std::size_t kLongestFlowLine = 1024;

// The line up to its comment, with everything between quotes masked, so that searches see only syntax.
std::string syntax_of(std::string_view line) {
    std::string syntax;
    bool quoted = false;
    for (const char letter : line) {
        const bool starts_word = syntax.empty() || syntax.back() == ' ' || syntax.back() == '\t';
        if (!quoted && letter == '#' && starts_word) break;
        if (letter == '"') quoted = !quoted;
        syntax += quoted ? '"' : letter;
    }
    if (quoted) throw Error("a double quote is not closed; close it");
    return syntax;
}

std::vector<std::string> fields_between(std::string_view separators, std::string_view line,
                                        std::string_view syntax, bool keeps_empty = false) {
    std::vector<std::string> fields;
    for (std::size_t start = 0; start < syntax.size();) {
        const std::size_t end = std::min(syntax.find_first_of(separators, start), syntax.size());
        std::string_view field = trimmed(line.substr(start, end - start));
        if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
            field = field.substr(1, field.size() - 2);
        if (!field.empty() || keeps_empty) fields.emplace_back(field);
        start = end + 1;
    }
    return fields;
}

// As in 0,5 or 12,5%.
bool has_decimal_comma(std::string_view text) {
    const std::size_t comma = text.find(',');
    return comma > 0 && comma < text.size() - 1 && text.find_first_not_of("0123456789") == comma &&
           text.find_first_not_of("0123456789 %", comma + 1) == std::string_view::npos;
}

std::vector<std::string> flow_fields(std::string_view line) {
    const std::string full_syntax = syntax_of(line);
    const std::string_view syntax = trimmed(full_syntax);
    const auto split_at = [&](std::string_view separators) {
        return fields_between(syntax.find_first_of(separators) != std::string_view::npos ? separators : " ",
                              line, syntax);
    };
    if (std::count(syntax.begin(), syntax.end(), ',') == 1) {
        std::vector<std::string> fields = split_at(kColumnSeparators.substr(1));
        if (fields.size() == 3 && has_decimal_comma(fields[2])) return fields;
    }
    return split_at(kColumnSeparators);
}

// Where a header has put the columns.
struct FlowColumns {
    std::size_t source = 0, destination = 1;
    std::optional<std::size_t> share{};
    char separator = ' ';
};

std::vector<std::string> flow_cells(std::string_view line, char separator) {
    return fields_between({&separator, 1}, line, syntax_of(line), separator != ' ');
}

// Nothing for a header that changes nothing: its rows are then read as leniently as any.
std::optional<FlowColumns> columns_in_header(std::string_view line, bool& is_header) {
    const std::size_t first = syntax_of(line).find_first_of(kColumnSeparators);
    const char separator = first == std::string::npos ? ' ' : line[first];
    const std::vector<std::string> cells = flow_cells(line, separator);
    const auto column = [&](std::initializer_list<std::string_view> names) -> std::optional<std::size_t> {
        const auto found =
            std::ranges::find_if(cells, [&](const std::string& cell) { return is_any_of(cell, names); });
        return found == cells.end() ? std::nullopt : std::optional<std::size_t>(found - cells.begin());
    };
    const auto source = column({"source", "src", "from", "sender"});
    const auto destination = column({"destination", "dest", "dst", "to", "receiver", "target"});
    is_header = source && destination;
    if (!source || !destination) return std::nullopt;
    const bool has_remarks = column({"comment", "note", "notes", "name", "job"}).has_value();
    if (source == 0U && destination == 1U && cells.size() <= 3 && !has_remarks) return std::nullopt;
    FlowColumns columns{*source, *destination, column({"share", "weight", "load", "rate", "fraction"}),
                        separator};
    if (!columns.share && cells.size() == 3 && !has_remarks) columns.share = 3 - *source - *destination;
    return columns;
}

std::vector<std::string> fields_by_header(std::string_view line, const FlowColumns& columns) {
    std::vector<std::string> cells = flow_cells(line, columns.separator);
    if (std::ranges::all_of(cells, &std::string::empty)) return {};
    cells.resize(
        std::max({cells.size(), columns.source + 1, columns.destination + 1, columns.share.value_or(0) + 1}));
    if (cells[columns.source].empty() || cells[columns.destination].empty())
        throw Error("the source or the destination is empty; fill it in, or remove the row");
    std::vector<std::string> fields{cells[columns.source], cells[columns.destination]};
    if (columns.share && !cells[*columns.share].empty()) fields.push_back(cells[*columns.share]);
    return fields;
}

double flow_share(std::string_view text) {
    const bool percent = text.ends_with('%');
    std::string digits(trimmed(text.substr(0, text.size() - (percent ? 1 : 0))));
    std::replace(digits.begin(), digits.end(), ',', '.');
    double share = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), share).ptr;
    if (percent) share /= 100;
    if (end != digits.data() + digits.size() || !is_flow_share(share)) {
        throw Error(
            "\"{}\" is not a share of the link rate; write a number above 0 and up to 1, such as 0.25 or "
            "25%, and put quotes round a name that has spaces",
            printable(text));
    }
    return share;
}

void add_flow_line(std::string_view line, std::size_t number, std::optional<FlowColumns>& columns,
                   std::vector<FlowLine>& flows) {
    if (line.size() > kLongestFlowLine) {
        throw Error("the line is longer than the limit of {} bytes; put each flow on its own",
                    kLongestFlowLine);
    }
    bool is_header = false;
    if (flows.empty() && !columns) columns = columns_in_header(line, is_header);
    if (is_header) return;
    const std::vector<std::string> fields =
        columns ? fields_by_header(line, *columns) : flow_fields(trimmed(line));
    if (fields.empty()) return;
    if (fields.size() != 2 && fields.size() != 3) {
        throw Error(
            "\"{}\" is not SOURCE DESTINATION [SHARE]; put quotes round a name that has spaces, and # before "
            "a comment",
            printable(line));
    }
    if (flows.size() == kMaxFlows)
        throw Error("there are more flows than the limit of {}; remove some", kMaxFlows);
    flows.push_back({number, fields[0], fields[1], fields.size() == 3 ? flow_share(fields[2]) : 1});
}

}  // namespace

std::vector<FlowLine> parse_flows(std::string_view text, std::string_view file_name) {
    std::vector<FlowLine> flows;
    std::optional<FlowColumns> columns;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        try {
            add_flow_line(text.substr(0, end), number, columns, flows);
        } catch (const Error& error) {
            throw Error("{}:{}: {}", file_name, number, error.what());
        }
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return flows;
}

FlowList read_flow_list(const std::filesystem::path& path, bool may_wait) {
    Warnings none;
    LineReader reader(path, {64 * kMebibyte, may_wait}, none);
    std::string text;
    while (reader.next()) text.append(reader.indent()).append(reader.line()).push_back('\n');
    return {reader.name(), parse_flows(text, reader.name())};
}

std::vector<Flow> find_flows(const Fabric& fabric, const FlowList& list,
                             const std::function<void(std::size_t, const std::string&)>& on_fault) {
    const Names names(fabric);
    std::unordered_map<std::string_view, EndpointId> known;
    const auto host = [&](const std::string& name) {
        if (const auto found = known.find(name); found != known.end()) return found->second;
        const EndpointId id = fabric.endpoint_of(names.find_lid(name));
        if (const Endpoint& found = fabric.endpoints()[id]; !found.is_host())
            throw Error("\"{}\" is {}; name a host", printable(name),
                        found.kind == EndpointKind::Switch ? "a switch" : "an aggregation node");
        return known[name] = id;
    };
    std::vector<Flow> flows;
    for (const FlowLine& line : list.flows) {
        try {
            const Flow flow{host(line.source), host(line.destination), line.share};
            if (flow.source == flow.destination) throw Error("a host sends to itself; name two hosts");
            flows.push_back(flow);
        } catch (const Error& error) {
            on_fault(line.line, error.what());
        }
    }
    return flows;
}

}  // namespace ibweave
