// iblinkinfo. It gives no node GUID for an adapter, so each port becomes an adapter of its own.
//
//   Switch: 0x0002c90200000010 leaf-1:
//        4  1[  ] ==( 4X  25.78125 Gbps Active/  LinkUp)==>  9  1[  ] "node07 HCA-1" ( )
//
// With --line there are no headers: each line starts with a GUID and a description, and gives the peer's
// GUID.
#include <algorithm>
#include <set>

#include "fabric/names.h"
#include "formats/plan_builder.h"
#include "formats/topology_formats.h"

namespace ibweave {
namespace {

// A node with its kind and description, and a switch's GUID.
std::optional<Node> scan_link_header(std::string_view line) {
    if (!line.ends_with(':')) return std::nullopt;
    Scanner text(line.substr(0, line.size() - 1));
    Node node;
    if (text.eat("ca:")) {
        node.kind = NodeKind::Adapter;
    } else if (text.eat("router:")) {
        node.kind = NodeKind::Router;
    } else if ((text.eat("switch:") || text.eat("switch")) && text.has_hex_prefix()) {
        node.guid = Guid{text.hex().value_or(0)};
    } else {
        return std::nullopt;
    }
    node.description = text.rest();
    return node;
}

// Without --line a peer has no GUID. The LID alone would not do while no subnet manager runs.
std::string link_end_name(std::string_view description, std::uint64_t lid, Port port) {
    return fmt::format("{} (LID {}, port {})", trimmed(description), lid, raw(port));
}

class LinkInfoReader {
public:
    explicit LinkInfoReader(LineReader& lines) : lines_(lines), builder_(lines) {}

    FabricPlan read() {
        do {
            if (std::optional<Node> header = scan_link_header(lines_.line())) {
                header_ = std::move(header);
            } else if (!take_link()) {
                lines_.skip();
            }
        } while (lines_.next());
        FabricPlan plan = builder_.finish();
        for (const NodeId id : seen_twice_) {
            plan.nodes[id].kind = NodeKind::Switch;
            plan.nodes[id].addresses.resize(1);
            plan.nodes[id].addresses[0].port = Port{0};
        }
        return plan;
    }

private:
    // Where the port number ends and the state begins.
    static std::size_t find_link_state(std::string_view line) {
        for (std::size_t at = line.find("==("); at != std::string_view::npos; at = line.find("==(", at + 1)) {
            if (trimmed(line.substr(0, at)).ends_with(']')) return at;
        }
        return std::string_view::npos;
    }

    bool take_link() {
        const std::size_t state_at = find_link_state(lines_.line());
        if (state_at == std::string_view::npos) return false;
        Scanner own(lines_.line().substr(0, state_at));
        Node node = header_.value_or(Node{});
        if (own.has_hex_prefix()) node.guid = lines_.need_guid(own.hex());
        const auto description = own.quoted_to_last();
        if (description) {
            // Only a switch has one GUID at several ports, so --line's nodes are adapters until seen twice.
            node = {.kind = NodeKind::Adapter,
                    .guid = node.guid,
                    .description = std::string(trimmed(*description))};
        } else if (!header_) {
            lines_.fail("a port comes before any node: the start of the file is missing");
        }
        node.system_guid = node.guid;
        const std::uint64_t lid = lines_.need(own.decimal(), "a LID", UINT16_MAX);
        const Port port = lines_.need_port(own.decimal());
        const NodeId id = builder_.add_node(node);
        Node& known = builder_.node(id);
        if (description && known.port_count > 0) seen_twice_.insert(id);
        known.port_count = std::max<unsigned>(known.port_count, raw(port));
        builder_.add_address(id, port, node.guid, lid);
        if (take_peer(Scanner(lines_.line().substr(state_at + 3)), {id, port}) && !description &&
            !builder_.call(id, link_end_name(node.description, lid, port))) {
            lines_.fail(
                "two nodes have this LID and description; capture with `iblinkinfo --line`, which gives "
                "GUIDs");
        }
        return true;
    }

    // False when the port is down.
    bool take_peer(Scanner text, CableEnd near) {
        const auto state_text = text.until("==>");
        if (!state_text) lines_.fail("expected \"==>\" after the link's state; correct the line");
        if (text.eat("[")) return false;
        Scanner state(*state_text);
        HalfCable half{.near = near};
        if (const Number width = state.decimal(); width && state.eat("x")) {
            half.rate = {static_cast<std::uint8_t>(lines_.need(width, "a link width", 12)),
                         scan_signalling_rate(state)};
        }
        const Number guid = text.has_hex_prefix() ? text.hex() : std::nullopt;
        const std::uint64_t lid = lines_.need(text.decimal(), "the peer's LID", UINT16_MAX);
        half.peer_port = lines_.need_port(text.decimal());
        text.seek("]");
        const auto description = text.quoted_to_last();
        if (!description) lines_.fail("expected the peer's description in quotes; correct the line");
        half.peer = guid ? guid_text(Guid{*guid}) : link_end_name(*description, lid, half.peer_port);
        builder_.add_half(std::move(half));
        return true;
    }

    LineReader& lines_;
    PlanBuilder builder_;
    std::optional<Node> header_;
    std::set<NodeId> seen_twice_;
};

}  // namespace

bool is_iblinkinfo_line(std::string_view line) {
    Scanner text(line);
    return scan_link_header(line) ||
           (text.has_hex_prefix() && text.hex() && text.eat("\"") && text.seek("] ==("));
}

FabricPlan read_iblinkinfo(LineReader& lines) {
    return LinkInfoReader(lines).read();
}

}  // namespace ibweave
