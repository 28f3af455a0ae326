#include <algorithm>
#include <array>
#include <map>

#include "fabric/listed_guids.h"
#include "fabric/names.h"
#include "formats/naming.h"
#include "formats/text/spreadsheet.h"
#include "formats/topology/cable_list.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

enum ListColumn { kFrom, kTo, kFromPort, kToPort, kFromType, kToType, kRate, kListColumnCount };
constexpr std::size_t kNeededColumns = kFromType;
constexpr std::array<std::string_view, kListColumnCount> kHeadings{
    "From", "To", "From port", "To port", "From type", "To type", "Rate"};
constexpr std::size_t kLongestListedName = 255;

bool is_heading(std::string cell, std::string_view heading) {
    std::erase_if(cell, [](char byte) { return byte == '_' || byte == '-'; });
    Scanner text(cell);
    return text.eat(in_lower_case(heading)) && text.done();
}

// The one under which the line has at least half of the needed headings, so that the rest can be asked for.
std::optional<char> heading_separator(std::string_view line) {
    if (!Scanner(line).seek("port")) return std::nullopt;
    for (const char separator : {',', ';', '\t', '|'}) {
        std::size_t found = 0;
        for (const std::string& cell : spreadsheet_cells(line, separator)) {
            for (std::size_t column = 0; column < kNeededColumns; ++column)
                found += is_heading(cell, kHeadings[column]);
        }
        if (2 * found >= kNeededColumns) return separator;
    }
    return std::nullopt;
}

// A spreadsheet may give a whole number decimals.
Number whole_number_in(std::string_view cell) {
    Scanner text(cell);
    const Number number = text.decimal();
    if (text.eat(".") || text.eat(",")) return text.only(&Scanner::decimal) == 0U ? number : std::nullopt;
    return text.done() ? number : std::nullopt;
}

class CableListReader {
public:
    explicit CableListReader(Capture& capture)
        : lines_(capture.lines), separator_(heading_separator(lines_.line()).value_or(',')) {
        if (capture.labelled != nullptr) names_.emplace(*capture.labelled);
    }

    FabricPlan read() {
        find_columns();
        for (std::size_t rows = 0; lines_.next();) {
            row_ = read_spreadsheet_row(lines_, separator_);
            if (!lists_a_cable()) {
                lines_.skip();
            } else if (++rows > kMaxListedCables) {
                lines_.fail("more cables than the limit of {}; split the subnet", kMaxListedCables);
            } else {
                add_cable();
            }
        }
        if (nodes_.empty())
            throw Error("{} lists no cable; add a row for each below the headings", lines_.name());
        return plan();
    }

private:
    struct ListedNode;
    struct Plug {
        const ListedNode* far = nullptr;
        Port far_port{};
        LinkRate rate{};
        unsigned line = 0;
    };
    struct ListedNode {
        std::string name;
        std::optional<NodeKind> kind{};
        std::map<Port, Plug> plugs{};
        NodeId id = kNone;
    };

    void find_columns() {
        row_ = read_spreadsheet_row(lines_, separator_);
        for (std::size_t column = 0; column < kListColumnCount; ++column) {
            for (std::size_t at = 0; at < row_.size(); ++at) {
                if (!is_heading(row_[at], kHeadings[column])) continue;
                if (places_[column])
                    lines_.fail("two columns are called \"{}\"; rename one", kHeadings[column]);
                places_[column] = at;
            }
            if (column < kNeededColumns && !places_[column]) {
                lines_.fail("no column is called \"{}\"; a plan needs From, From port, To and To port",
                            kHeadings[column]);
            }
        }
    }

    std::string_view cell(ListColumn column) const {
        const std::size_t at = places_[column].value_or(row_.size());
        return at < row_.size() ? row_[at] : std::string_view();
    }

    std::string_view needed_cell(ListColumn column) const {
        if (cell(column).empty())
            lines_.fail("\"{}\" is empty; fill it in, or remove the row if it is no cable",
                        kHeadings[column]);
        return cell(column);
    }

    // Not so an empty row, a note beside the table, or the headings again.
    bool lists_a_cable() const {
        const bool is_empty =
            cell(kFrom).empty() && cell(kTo).empty() && cell(kFromPort).empty() && cell(kToPort).empty();
        return !is_empty && !is_heading(std::string(cell(kFromPort)), kHeadings[kFromPort]);
    }

    ListedNode& node_in(ListColumn name_column, ListColumn type_column) {
        const std::string_view name = needed_cell(name_column);
        if (name.size() > kLongestListedName)
            lines_.fail("a name is longer than the limit of {} bytes; shorten it", kLongestListedName);
        if (name.starts_with("Err:") ||
            (name.starts_with('#') && (name.ends_with('?') || name.ends_with('!')))) {
            lines_.fail("\"{}\" is a spreadsheet's error, not a name; type the name with a ' before it",
                        printable(name));
        }
        ListedNode& node =
            nodes_.try_emplace(in_lower_case(name), ListedNode{std::string(name)}).first->second;
        if (nodes_.size() > kMaxUnicastLid)
            lines_.fail("more nodes than the limit of {} unicast LIDs; split the subnet", kMaxUnicastLid);
        const std::string type = in_lower_case(cell(type_column));
        if (type.empty()) return node;
        if (type != "switch" && type != "host")
            lines_.fail("\"{}\" is no type of node; write switch or host, or nothing", printable(type));
        const NodeKind kind = type == "switch" ? NodeKind::Switch : NodeKind::Adapter;
        if (node.kind.value_or(kind) != kind)
            lines_.fail("\"{}\" is both a switch and a host; correct its type", printable(name));
        node.kind = kind;
        return node;
    }

    Port port_in(ListColumn column, const ListedNode& node) const {
        const std::string_view text = needed_cell(column);
        Number port = whole_number_in(text);
        if (!port && names_) port = names_->find_port(fmt::format("{}:{}", node.name, text)).port;
        if (!port || *port == 0 || *port > kMaxPorts) {
            lines_.fail(
                "\"{}\" is no port of \"{}\"; give a number from 1 to {}, or a label that the capture has",
                printable(text), printable(node.name), kMaxPorts);
        }
        return static_cast<Port>(*port);
    }

    LinkRate listed_rate() const {
        if (cell(kRate).empty()) return {4, SignallingRate::Unknown};
        Scanner text(cell(kRate));
        const LinkRate rate = scan_named_rate(text).value_or(
            LinkRate{4, speed_named(cell(kRate)).value_or(SignallingRate::Unknown)});
        if (!rate.is_known())
            lines_.fail("\"{}\" is no rate; write it like 4xHDR or HDR, or leave it empty",
                        printable(cell(kRate)));
        return rate;
    }

    // A cable may be listed from both its ends.
    void plug_in(ListedNode& node, Port port, const Plug& plug) const {
        Plug& first = node.plugs.try_emplace(port, plug).first->second;
        if (first.far == plug.far && first.far_port == plug.far_port) {
            first.rate = common_rate(first.rate, plug.rate);
            return;
        }
        lines_.fail("\"{}\" port {} has another cable at line {}; correct one of the two",
                    printable(node.name), raw(port), first.line);
    }

    void add_cable() {
        ListedNode& from = node_in(kFrom, kFromType);
        ListedNode& to = node_in(kTo, kToType);
        const Port from_port = port_in(kFromPort, from), to_port = port_in(kToPort, to);
        if (&from == &to && from_port == to_port)
            lines_.fail("the cable has both ends in one port; correct one");
        const LinkRate rate = listed_rate();
        plug_in(from, from_port, {&to, to_port, rate, lines_.number()});
        plug_in(to, to_port, {&from, from_port, rate, lines_.number()});
    }

    static Node node_of(const ListedNode& listed) {
        const unsigned ports = raw(listed.plugs.rbegin()->first);
        const Guid made_up = listed_guid(listed.id);
        // Nodes that share a description can be listed by GUID.
        const Number guid =
            Scanner(listed.name).has_hex_prefix() ? Scanner(listed.name).only(&Scanner::hex) : std::nullopt;
        Node node{
            .kind = listed.kind.value_or(ports > kMostAdapterPorts ? NodeKind::Switch : NodeKind::Adapter),
            .guid = guid ? Guid{*guid} : made_up,
            .system_guid = made_up,
            .description = listed.name,
            .port_count = ports};
        if (node.kind == NodeKind::Switch) {
            node.addresses.push_back({Port{0}, node.guid});
            return node;
        }
        for (const auto& [port, plug] : listed.plugs)
            node.addresses.push_back({port, Guid{raw(made_up) + raw(port)}});
        return node;
    }

    // In order of name, so that the order of the rows makes no difference.
    FabricPlan plan() {
        FabricPlan plan;
        for (auto& [key, node] : nodes_) {
            node.id = plan.nodes.next_id();
            plan.nodes.push_back(node_of(node));
        }
        for (const auto& [key, node] : nodes_) {
            for (const auto& [port, plug] : node.plugs) {
                if (std::pair(node.id, port) < std::pair(plug.far->id, plug.far_port))
                    plan.cables.push_back({{node.id, port}, {plug.far->id, plug.far_port}, plug.rate});
            }
        }
        weigh_unknown_rates(plan);
        return plan;
    }

    LineReader& lines_;
    char separator_;
    std::optional<Names> names_;
    std::array<std::optional<std::size_t>, kListColumnCount> places_;
    std::vector<std::string> row_;
    std::map<std::string, ListedNode> nodes_;  // by name in lower case
};

}  // namespace

bool is_cable_list_line(std::string_view line) {
    return heading_separator(line).has_value();
}

FabricPlan read_cable_list(Capture& capture) {
    return CableListReader(capture).read();
}

}  // namespace ibweave
