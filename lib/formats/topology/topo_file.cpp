// ibdiagnet's topology file, which is a plan. A type and a name start a system, and its cables follow.
//
//   MQM8700 leaf-1
//      P21 -> MQM8700 spine-1 P1
//      P1 -4x-50G-> HCA_1 node07 mlx5_0/P1

#include "base/printable.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/listed_plan.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

struct TopoCable {
    std::string_view port, arrow, far_name, far_port;
};

std::optional<TopoCable> scan_topo_cable(std::string_view line) {
    Scanner text(line.substr(0, line.find('#')));
    TopoCable cable{text.word(), text.word(), {}, {}};
    if (!cable.arrow.starts_with('-') || !cable.arrow.ends_with("->")) return std::nullopt;
    text.word();
    cable.far_name = text.word();
    cable.far_port = text.word();
    const bool is_at_a_port = Scanner(cable.port).eat("p") || Scanner(cable.port).seek("/p");
    return is_at_a_port && !cable.far_port.empty() && text.done() ? std::optional(cable) : std::nullopt;
}

// From "->", "-4x->", "-50G->" or "-4x-50G->". A width alone does not tell a rate.
LinkRate rate_in_arrow(std::string_view arrow) {
    Scanner text(arrow.substr(1));
    Number width = 4;
    if (Scanner ahead = text; ahead.decimal() && ahead.eat("x-")) {
        width = text.decimal();
        text = ahead;
    }
    const SignallingRate speed = scan_signalling_rate(Scanner(text.until("-").value_or("")));
    return speed == SignallingRate::Unknown ? LinkRate{4, speed} : rate_of(width, speed);
}

ListedEnd topo_end(const PlanWords& words, std::string_view system, std::string_view port,
                   const LineReader& lines) {
    const std::optional<ListedEnd> end = words.end_at(std::string(system), port);
    if (end) return *end;
    lines.fail(
        "\"{}\" of \"{}\" is not read: which chip has such a port of a chassis depends on the model; "
        "give the plan as an NDT, or in CSV with a name for each chip",
        printable(port), printable(system));
}

// Empty for a line that starts none.
std::string system_started(std::string_view line) {
    Scanner text(line.substr(0, line.find('#')));
    text.word();
    const std::string_view name = text.word();
    return std::string(text.done() || text.eat("cfg") ? name : "");
}

}  // namespace

bool is_topo_file_line(std::string_view line) {
    return scan_topo_cable(line).has_value();
}

FabricPlan read_topo_file(Capture& capture) {
    LineReader& lines = capture.lines;
    const PlanWords words(capture.labelled);
    ListedPlan listed;
    std::string system = system_started(capture.line_before);
    do {
        const std::string_view line = lines.line();
        if (const std::optional<TopoCable> cable = scan_topo_cable(line)) {
            if (system.empty())
                lines.fail("the cable is of no system; put a line with its type and name above it");
            const ListedEnd near = topo_end(words, system, cable->port, lines);
            listed.add(near, topo_end(words, cable->far_name, cable->far_port, lines),
                       rate_in_arrow(cable->arrow), lines.place(lines.number()));
            continue;
        }
        if (line.substr(0, line.find('#')).find("->") != std::string_view::npos)
            lines.fail("expected PORT -> TYPE NAME PORT; correct the line");
        if (!line.empty() && !line.starts_with('#')) system = system_started(line);
        lines.skip();
    } while (lines.next());
    return listed.plan();
}

}  // namespace ibweave
