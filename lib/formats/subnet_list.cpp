// opensm-subnet.lst, and the .lst of ibdiagnet: one cable a line, all numbers in hexadecimal.
//
//   { SW Ports:24 SystemGUID:.. NodeGUID:.. PortGUID:.. VenID:.. DevID:.. Rev:.. {leaf-1} LID:0004 PN:01 }
//   { CA ... } PHY=4x LOG=ACT SPD=25
#include <algorithm>

#include "fabric/names.h"
#include "formats/node_text.h"
#include "formats/plan_builder.h"
#include "formats/topology_formats.h"

namespace ibweave {
namespace {

Number scan_list_field(Scanner& text, std::string_view key) {
    return text.seek(key) ? text.hex() : std::nullopt;
}

CableEnd scan_list_end(Scanner& text, const LineReader& lines, PlanBuilder& builder) {
    text.eat("{");
    Node node{.kind = text.eat("sw")   ? NodeKind::Switch
                      : text.eat("rt") ? NodeKind::Router
                                       : NodeKind::Adapter};
    node.port_count = lines.need(scan_list_field(text, "ports:"), "a node's port count", kMaxPorts);
    node.system_guid = lines.need_guid(scan_list_field(text, "systemguid:"));
    node.guid = lines.need_guid(scan_list_field(text, "nodeguid:"));
    const Guid port_guid = lines.need_guid(scan_list_field(text, "portguid:"));
    text.seek("{");
    node.description = text.until("} lid:").value_or("");
    const std::uint64_t lid = lines.need(text.hex(), "a LID", UINT16_MAX);
    const Port port = lines.need_port(scan_list_field(text, "pn:"));
    text.eat("}");
    const NodeId id = builder.add_node(node);
    builder.add_address(id, port, port_guid, lid);
    return {id, port};
}

void add_list_cable(const LineReader& lines, PlanBuilder& builder, bool& has_speeds) {
    Scanner text(lines.line());
    HalfCable half{.near = scan_list_end(text, lines, builder)};
    const CableEnd far = scan_list_end(text, lines, builder);
    half.peer = guid_text(builder.node(far.node).guid);
    half.peer_port = far.port;
    if (!text.eat("phy=")) lines.fail("expected PHY= after the two ports; correct the line");
    half.rate.width = lines.need(text.decimal().value_or(half.rate.width), "a link width", 12);
    const bool has_speed = text.seek("spd=") && !text.done();
    if (has_speeds && !has_speed && lines.ends_abruptly())
        lines.fail("the link has no speed; capture it again");
    if (has_speed) half.rate.speed = scan_signalling_rate(text);
    has_speeds = has_speed;
    builder.add_half(std::move(half));
}

// OpenSM pads the vendor of a line's first port to six digits, ibdiagnet to eight.
bool is_opensm_list_line(Scanner text) {
    return text.seek("venid:") && text.word().size() == 6;
}

std::string list_end_text(const FabricPlan& plan, CableEnd end, unsigned vendor_digits) {
    constexpr std::string_view kKinds[]{"SW", "CA", "Rt"};
    const Node& node = plan.nodes[end.node];
    const Address address = address_at(node, end.port);
    const std::string description = one_line_description(node, "{}", "()");
    return fmt::format(
        "{{ {} Ports:{:02X} SystemGUID:{:016x} NodeGUID:{:016x} PortGUID:{:016x} VenID:{:0{}} DevID:0000 "
        "Rev:00000000 {{{}}} LID:{:04X} PN:{:02X} }}",
        kKinds[raw(node.kind)], node.port_count,
        raw(node.system_guid == Guid{} ? node.guid : node.system_guid), raw(node.guid), raw(address.guid), 0,
        vendor_digits, trimmed(description), raw(address.lid), raw(end.port));
}

}  // namespace

bool is_subnet_list_line(std::string_view line) {
    Scanner text(line);
    return text.eat("{") && !text.word().empty() && text.eat("ports:");
}

FabricPlan read_subnet_list(LineReader& lines) {
    PlanBuilder builder(lines);
    const bool is_from_opensm = is_opensm_list_line(Scanner(lines.line()));
    bool has_speeds = false;
    do {
        if (is_subnet_list_line(lines.line())) {
            add_list_cable(lines, builder, has_speeds);
        } else {
            lines.skip();
        }
    } while (lines.next());
    const bool lists_cables_once = !is_from_opensm && !builder.has_whole_cable();
    if (lists_cables_once)
        lines.warn("each cable is listed from one end only, so the file could be truncated unnoticed");
    return builder.finish(lists_cables_once);
}

void write_subnet_list(OutputFile& file, const FabricPlan& plan) {
    constexpr std::string_view kSignallingRates[]{"2.5", "5", "10", "FDR10", "14", "25", "50", "100", "200"};
    for (const Cable& cable : plan.cables) {
        for (const auto& [near, far] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
            file.write(fmt::format("{} {} PHY={}x LOG=ACT SPD={}\n", list_end_text(plan, near, 6),
                                   list_end_text(plan, far, 8), cable.rate.width,
                                   kSignallingRates[raw(cable.rate.speed)]));
        }
    }
}

}  // namespace ibweave
