// A cabling plan as a table: our own, or UFM's NDT.

#include <array>

#include "base/printable.h"
#include "formats/text/spreadsheet.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/listed_plan.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

enum ListColumn { kFrom, kTo, kFromPort, kToPort, kFromType, kToType, kRate, kLinkType, kListColumnCount };
constexpr std::size_t kNeededColumns = kFromType;

struct Heading {
    std::string_view own, of_ndt{};
};
constexpr std::array<Heading, kListColumnCount> kHeadings{{{"From", "StartDevice"},
                                                           {"To", "EndDevice"},
                                                           {"From port", "StartPort"},
                                                           {"To port", "EndPort"},
                                                           {"From type"},
                                                           {"To type"},
                                                           {"Rate"},
                                                           {"LinkType"}}};

bool is_heading(std::string_view cell, std::size_t column) {
    Scanner text(cell);
    if (text.eat("#")) text.eat("fields :");
    std::string key = name_key(text.rest());
    std::erase(key, '-');
    return !key.empty() &&
           (key == name_key(kHeadings[column].own) || key == name_key(kHeadings[column].of_ndt));
}

// The one under which the line has at least half of the needed headings, so that the rest can be asked for.
std::optional<char> heading_separator(std::string_view line) {
    if (!Scanner(line).seek("port")) return std::nullopt;
    for (const char separator : {',', ';', '\t', '|'}) {
        std::size_t found = 0;
        for (const std::string& cell : spreadsheet_cells(line, separator)) {
            for (std::size_t column = 0; column < kNeededColumns; ++column) found += is_heading(cell, column);
        }
        if (2 * found >= kNeededColumns) return separator;
    }
    return std::nullopt;
}

class CableListReader {
public:
    explicit CableListReader(Capture& capture)
        : lines_(capture.lines),
          separator_(heading_separator(lines_.line()).value_or(',')),
          words_(capture.labelled) {}

    FabricPlan read() {
        find_columns();
        ListedPlan listed;
        while (lines_.next()) {
            row_ = read_spreadsheet_row(lines_, separator_);
            if (!lists_a_cable()) {
                lines_.skip();
                continue;
            }
            const ListedEnd from = end_in(kFrom, kFromPort, kFromType), to = end_in(kTo, kToPort, kToType);
            listed.add(from, to, listed_rate(), lines_.place(lines_.number()));
        }
        if (listed.empty())
            throw Error("{} lists no cable; add a row for each below the headings", lines_.name());
        return listed.plan();
    }

private:
    void find_columns() {
        row_ = read_spreadsheet_row(lines_, separator_);
        for (std::size_t column = 0; column < kListColumnCount; ++column) {
            for (std::size_t at = 0; at < row_.size(); ++at) {
                if (!is_heading(row_[at], column)) continue;
                if (places_[column])
                    lines_.fail("two columns are called \"{}\"; rename one", printable(row_[at]));
                places_[column] = at;
            }
            if (column < kNeededColumns && !places_[column]) {
                lines_.fail(
                    "no column is called \"{}\" or \"{}\"; a plan needs From, From port, To and To port",
                    kHeadings[column].own, kHeadings[column].of_ndt);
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
                        kHeadings[column].own);
        return cell(column);
    }

    // Not so an empty row, a note beside the table, the headings again, or a cord of another network.
    bool lists_a_cable() const {
        const bool is_empty =
            cell(kFrom).empty() && cell(kTo).empty() && cell(kFromPort).empty() && cell(kToPort).empty();
        return !is_empty && !is_heading(cell(kFromPort), kFromPort) &&
               !is_any_of(cell(kLinkType), {"console", "mgmt", "management", "power", "ethernet", "serial"});
    }

    ListedEnd end_in(ListColumn name_column, ListColumn port_column, ListColumn type_column) const {
        const std::string name(needed_cell(name_column));
        if (name.starts_with("Err:") ||
            (name.starts_with('#') && (name.ends_with('?') || name.ends_with('!')))) {
            lines_.fail("\"{}\" is a spreadsheet's error, not a name; type the name with a ' before it",
                        printable(name));
        }
        std::optional<ListedEnd> end = words_.end_at(name, needed_cell(port_column));
        if (!end) {
            lines_.fail(
                "\"{}\" is no port of \"{}\"; give a number from 1 to {}, or a label that the capture has",
                printable(cell(port_column)), printable(name), kMaxPorts);
        }
        const std::string type = in_lower_case(cell(type_column));
        if (!type.empty() && type != "switch" && type != "host")
            lines_.fail("\"{}\" is no type of node; write switch or host, or nothing", printable(type));
        if (!type.empty()) end->kind = type == "switch" ? NodeKind::Switch : NodeKind::Adapter;
        return *end;
    }

    LinkRate listed_rate() const {
        if (cell(kRate).empty()) return {4, SignallingRate::Unknown};
        const std::optional<LinkRate> rate = rate_named(cell(kRate));
        if (!rate)
            lines_.fail("\"{}\" is no rate; write it like 4xHDR or HDR, or leave it empty",
                        printable(cell(kRate)));
        return *rate;
    }

    LineReader& lines_;
    char separator_;
    PlanWords words_;
    std::array<std::optional<std::size_t>, kListColumnCount> places_;
    std::vector<std::string> row_;
};

}  // namespace

bool is_cable_list_line(std::string_view line) {
    return heading_separator(line).has_value();
}

FabricPlan read_cable_list(Capture& capture) {
    return CableListReader(capture).read();
}

}  // namespace ibweave
