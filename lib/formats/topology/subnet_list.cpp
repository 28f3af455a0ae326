// opensm-subnet.lst, and the .lst of ibdiagnet: one cable a line, all numbers in hexadecimal.
//
//   { SW Ports:24 SystemGUID:.. NodeGUID:.. PortGUID:.. VenID:.. DevID:.. Rev:.. {leaf-1} LID:0004 PN:01 }
//   { CA ... } PHY=4x LOG=ACT SPD=25
#include <algorithm>

#include "fabric/names.h"
#include "formats/text/node_text.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/topology_formats.h"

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

// OpenSM pads the vendor of a line's first port to six digits, ibdiagnet to eight.
bool is_opensm_list_line(Scanner text) {
    return text.seek("venid:") && text.word().size() == 6;
}

class SubnetListReader {
public:
    explicit SubnetListReader(Capture& capture)
        : lines_(capture.lines),
          builder_(capture),
          is_from_opensm_(capture.author != Author::Ibdiagnet &&
                          is_opensm_list_line(Scanner(lines_.line()))) {}

    FabricPlan read() {
        do {
            if (is_subnet_list_line(lines_.line())) {
                add_cable(Scanner(lines_.line()));
            } else if (lines_.ends_abruptly() && lines_.line().starts_with('{')) {
                lines_.fail("the cable has no ends; capture it again");
            } else {
                lines_.skip();
            }
        } while (lines_.next());
        find_switches_called_adapters();
        // OpenSM lists each cable from both ends, and ibdiagnet once.
        return builder_.finish(!is_from_opensm_ && !builder_.has_whole_cable());
    }

private:
    void add_cable(Scanner text) {
        HalfCable half{.near = scan_list_end(text, lines_, builder_)};
        const CableEnd far = scan_list_end(text, lines_, builder_);
        half.peer = guid_text(builder_.node(far.node).guid);
        half.peer_port = far.port;
        if (!text.eat("phy=")) lines_.fail("expected PHY= after the two ports; correct the line");
        const Scanner width(text.word());
        const bool has_state = text.eat("log=") && !text.done();
        half.active = !has_state || !is_inactive_state(text);
        const bool has_speed = text.seek("spd=") && !text.done();
        if (lines_.ends_abruptly() && (!has_state || (has_speeds_ && !has_speed)))
            lines_.fail("the link has no state or speed; capture it again");
        has_speeds_ = has_speed;
        // Files without speeds are from the time when SDR was the only one.
        half.rate =
            has_speed ? scan_rate(width, text) : rate_of(Scanner(width).decimal(), SignallingRate::Sdr);
        builder_.add_half(std::move(half));
    }

    LinkRate scan_rate(Scanner width, Scanner speed) {
        const bool may_be_cut = lines_.ends_abruptly() && speed.rest() != last_speed_ &&
                                (speed.rest() == "5" || speed.rest() == "10" || speed.rest() == "2");
        last_speed_ = speed.rest();
        LinkRate rate = rate_of(Scanner(width).decimal(),
                                may_be_cut ? SignallingRate::Unknown : scan_signalling_rate(speed));
        // 2x and NDR are the width and the speed for which OpenSM 3.3 has no name.
        if (width.eat("??")) rate.width = 2;
        if (speed.eat("??")) rate.weighed_as = SignallingRate::Ndr;
        return rate;
    }

    // Old versions of ibdm call every node a CA. Only a switch has one GUID at several ports.
    void find_switches_called_adapters() {
        const auto is_switch = [](const Node& node) { return node.kind == NodeKind::Switch; };
        if (std::any_of(builder_.nodes().begin(), builder_.nodes().end(), is_switch)) return;
        for (NodeId id{0}; id < builder_.nodes().size(); ++id) {
            const Node& node = builder_.node(id);
            const bool has_one_guid = node.addresses.front().guid == node.addresses.back().guid;
            if (has_one_guid && (node.addresses.size() > 1 || node.port_count > 2)) builder_.make_switch(id);
        }
    }

    LineReader& lines_;
    PlanBuilder builder_;
    bool is_from_opensm_;
    bool has_speeds_ = false;
    std::string last_speed_;
};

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

FabricPlan read_subnet_list(Capture& capture) {
    return SubnetListReader(capture).read();
}

void write_subnet_list(OutputFile& file, const FabricPlan& plan) {
    constexpr std::string_view kSignallingRates[]{"2.5", "5",  "10",  "FDR10", "14",
                                                  "25",  "50", "100", "200",   "??"};
    for (const Cable& cable : plan.cables) {
        for (const auto& [near, far] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
            file.write(fmt::format("{} {} PHY={}x LOG={} SPD={}\n", list_end_text(plan, near, 6),
                                   list_end_text(plan, far, 8), cable.rate.width,
                                   cable.active ? "ACT" : "INI", kSignallingRates[raw(cable.rate.speed)]));
        }
    }
}

}  // namespace ibweave
