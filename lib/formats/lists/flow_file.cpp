#include "formats/lists/flow_file.h"

#include <algorithm>
#include <charconv>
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
                                        std::string_view syntax) {
    std::vector<std::string> fields;
    for (std::size_t start = 0; start < syntax.size();) {
        const std::size_t end = std::min(syntax.find_first_of(separators, start), syntax.size());
        std::string_view field = trimmed(line.substr(start, end - start));
        if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
            field = field.substr(1, field.size() - 2);
        if (!field.empty()) fields.emplace_back(field);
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

bool is_flow_header(const std::vector<std::string>& fields) {
    return fields.size() >= 2 && is_any_of(fields[0], {"source", "src", "from", "sender"}) &&
           is_any_of(fields[1], {"destination", "dest", "dst", "to", "receiver", "target"});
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

void add_flow_line(std::string_view line, std::size_t number, std::vector<FlowLine>& flows) {
    if (line.size() > kLongestFlowLine) {
        throw Error("the line is longer than the limit of {} bytes; put each flow on its own",
                    kLongestFlowLine);
    }
    const std::vector<std::string> fields = flow_fields(trimmed(line));
    if (fields.empty() || (flows.empty() && is_flow_header(fields))) return;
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
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        try {
            add_flow_line(text.substr(0, end), number, flows);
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
    while (reader.next()) text.append(reader.line()).push_back('\n');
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
