// ibdiagnet2.net_dump: a table for each switch, whose columns vary between versions. Hosts appear only as
// neighbours. "#" and "N#" are labels, and "IB#" is the port's number.
//
//   "leaf-1", Mellanox, 0x0002c90200000010, LID 4
//     #     : IB# : Sta : PhysSta : LWA : LSA : Neighbor Guid  : N# : NLID : Neighbor Description
//     1/1/1 : 1   : ACT : LINK UP : 4x  : 100 : 0x2c90300000071 : 1  : 9    : "node07 mlx5_0"
#include <algorithm>

#include "fabric/names.h"
#include "formats/text/columns.h"
#include "formats/topology/far_ends.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

struct DumpHeader {
    std::string_view description;
    Guid guid{};
    std::uint64_t lid = 0;
};

std::optional<DumpHeader> scan_dump_header(Scanner text) {
    const auto description = text.quoted_to_last();
    if (!description || !text.eat(",") || !text.seek("0x")) return std::nullopt;
    const Number guid = text.hex();
    const Number lid = text.seek("lid") ? text.number() : std::nullopt;
    if (!guid || !lid) return std::nullopt;
    return DumpHeader{*description, Guid{*guid}, *lid};
}

struct DumpColumns {
    explicit DumpColumns(const Columns& all)
        : label(all.need({"#"})),
          number(all.find({"IB#", "#IB"})),
          state(all.find({"Sta", "State"})),
          width(all.find({"LWA"})),
          speed(all.find({"LSA"})),
          far_guid(all.need({"Neighbor Guid"})),
          far_label(all.need({"N#"})),
          far_lid(all.find({"NLID"})),
          far_description(all.find({"Neighbor Description"})) {}

    Column label, number, state, width, speed, far_guid, far_label, far_lid, far_description;
};

std::string dump_end_name(Guid guid, std::string_view label) {
    return fmt::format("port {} of {}", label, guid_text(guid));
}

class NetDumpReader {
public:
    explicit NetDumpReader(Capture& capture) : lines_(capture.lines), builder_(capture), row_(lines_) {}

    FabricPlan read() {
        do {
            const std::string_view line = lines_.line();
            if (const std::optional<DumpHeader> header = scan_dump_header(Scanner(line))) {
                begin_node(*header);
            } else if (line.starts_with('#') && Scanner(line).seek("n#")) {
                row_.name_columns(':');
                columns_.emplace(row_);
            } else if (!line.starts_with('#') && is_row(line)) {
                take_row();
            } else {
                lines_.skip();
            }
        } while (lines_.next());
        end_node();
        add_adapters_at_far_ends(far_ends_, builder_);
        return builder_.finish();
    }

private:
    // A prompt or a title may hold a colon or two. What is left of a row that was cut short starts with a
    // port.
    bool is_row(std::string_view line) const {
        constexpr std::ptrdiff_t kFewestColons = 4;
        return std::count(line.begin(), line.end(), ':') >= kFewestColons ||
               (lines_.ends_abruptly() && (Scanner(line).decimal() || line.starts_with('"')));
    }

    void begin_node(const DumpHeader& header) {
        end_node();
        // An adapter until it shows more ports than one, so that it does not count against the limit on
        // switches.
        at_ = builder_.add_new_node({.kind = NodeKind::Adapter,
                                     .guid = header.guid,
                                     .system_guid = header.guid,
                                     .description = std::string(header.description)});
        builder_.add_address(at_, Port{1}, header.guid, header.lid);
        row_count_ = 0;
    }

    // Nothing tells a node's kind, but a switch lists all its ports.
    void end_node() {
        if (at_ == kNone) return;
        Node& node = builder_.node(at_);
        if (row_count_ == 0)
            lines_.fail("{} has no ports: the file is truncated; capture it again", node_name(node));
        if (row_count_ > 1 || node.port_count > 2) {
            builder_.make_switch(at_);
        } else {
            node.addresses[0].port = static_cast<Port>(node.port_count);
        }
    }

    void take_row() {
        if (!columns_)
            lines_.fail("a port comes before the names of the columns; restore the line with \"N#\"");
        const DumpColumns& columns = *columns_;
        row_.split();
        // A description is the last cell, and a port without a peer has none.
        const bool has_peer = row_.hex(columns.far_guid).value_or(0) != 0;
        if (lines_.ends_abruptly() && (!row_.is_whole() || (has_peer && lines_.line().ends_with(':'))))
            lines_.fail("the port's row has no end; capture it again");
        const std::string_view label = row_.text(columns.label);
        const Port port = lines_.need_port(row_.number(columns.number ? columns.number : columns.label));
        if (port == Port{0}) return;
        const CableEnd near{at_, port};
        ++row_count_;
        Node& node = builder_.node(at_);
        node.port_count = std::max<unsigned>(node.port_count, raw(port));
        builder_.label(near, label);
        const Scanner state(row_.text(columns.state));
        const Number guid = row_.hex(columns.far_guid);
        if (!has_peer) {
            if (Scanner(state).eat("act") || Scanner(state).eat("ini") || Scanner(state).eat("arm"))
                builder_.add_silent_port(near, lines_.number());
            return;
        }
        if (!builder_.call(near, dump_end_name(node.guid, label)))
            lines_.fail("{} has two ports called \"{}\"; correct one", node_name(node), printable(label));
        const FarEnd& far =
            far_ends_.emplace_back(FarEnd{.near = near,
                                          .guid = guid,
                                          .lid = row_.number(columns.far_lid).value_or(0),
                                          .port = std::string(row_.text(columns.far_label)),
                                          .description = std::string(row_.text(columns.far_description))});
        builder_.add_half({.near = near,
                           .peer = dump_end_name(Guid{*guid}, far.port),
                           .rate = rate_of(Scanner(row_.text(columns.width)).decimal(),
                                           scan_signalling_rate(Scanner(row_.text(columns.speed)))),
                           .active = !is_inactive_state(state)});
    }

    LineReader& lines_;
    PlanBuilder builder_;
    Columns row_;
    std::optional<DumpColumns> columns_;
    NodeId at_ = kNone;
    unsigned row_count_ = 0;
    std::vector<FarEnd> far_ends_;
};

}  // namespace

bool is_net_dump_line(std::string_view line) {
    return scan_dump_header(Scanner(line)).has_value();
}

FabricPlan read_net_dump(Capture& capture) {
    return NetDumpReader(capture).read();
}

}  // namespace ibweave
