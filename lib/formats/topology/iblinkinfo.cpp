// iblinkinfo. It gives no node GUID for an adapter, so each port becomes an adapter of its own.
//
//   Switch: 0x0002c90200000010 leaf-1:
//        4  1[  ] ==( 4X  25.78125 Gbps Active/  LinkUp)==>  9  1[  ] "node07 HCA-1" ( )
//
// With --line there are no headers: each line starts with a GUID and a description, and gives the peer's
// GUID. ibdiagnet's dialect has a label, such as 1/7/1, in place of a port's number.
#include <algorithm>

#include "base/counts.h"
#include "fabric/names.h"
#include "formats/topology/far_ends.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/topology_formats.h"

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

// A port as a line gives it: "13[  ]", "13[ 7]" with the number on a chassis, or "1/7/1[  ]".
struct LinkedPort {
    std::string_view text{};
    std::string_view label{};
    Number number{};  // empty for a label that does not tell it
};

// A switch's CHIP/CAGE/PORT has two ports to a cage.
Number number_of_label(std::string_view label) {
    Scanner text(label);
    if (!text.decimal()) {
        if (label.find('/') == std::string_view::npos) return std::nullopt;
        return raw(adapter_port_labelled(label));
    }
    const std::uint64_t cage = text.eat("/") ? text.decimal().value_or(0) : 0;
    const std::uint64_t port = text.eat("/") ? text.decimal().value_or(0) : 0;
    if (!text.done() || cage == 0 || cage > kMaxPorts || port == 0 || port > 2) return std::nullopt;
    return 2 * (cage - 1) + port;
}

LinkedPort scan_linked_port(Scanner& text) {
    LinkedPort port{.text = trimmed(text.until("[").value_or(""))};
    port.label = text.until("]").value_or("");
    port.number = Scanner(port.text).only(&Scanner::decimal);
    if (port.number || port.text.empty()) return port;
    return {port.text, port.text, number_of_label(port.text)};
}

// From what ends a line: "( )", or "(Could be 4X Could be 14.0625 Gbps)" where both ports can do more.
std::optional<LinkRate> scan_best_rate(Scanner text, LinkRate rate) {
    // Every port of ibsim, and some old ones, could be 12X with a cable that nobody has.
    constexpr std::uint64_t kWidestUsual = 4;
    if (!rate.is_known() || !text.eat("(")) return std::nullopt;
    while (text.seek("could be")) {
        Scanner note = text;
        if (const Number width = note.decimal(); width && note.eat("x")) {
            rate.width = std::max<std::uint8_t>(rate.width, std::min(*width, kWidestUsual));
        } else if (const SignallingRate speed = scan_signalling_rate(text);
                   speed != SignallingRate::Unknown) {
            rate.speed = std::max(rate.speed, speed);
        } else {
            return std::nullopt;
        }
    }
    return rate;
}

class LinkInfoReader {
public:
    explicit LinkInfoReader(Capture& capture)
        : lines_(capture.lines), builder_(capture), has_notes_(capture.author != Author::Ibdiagnet) {}

    FabricPlan read() {
        do {
            if (std::optional<Node> header = scan_link_header(lines_.line())) {
                header_ = std::move(header);
                header_has_ports_ = false;
            } else if (!take_link()) {
                if (lines_.ends_abruptly() && starts_like_a_record(Scanner(lines_.line())))
                    lines_.fail("the line has no end; capture it again");
                lines_.skip();
            }
        } while (lines_.next());
        if (header_ && !header_has_ports_) lines_.fail("the last node has no ports: the file is truncated");
        if (!builder_.has_halves()) {
            lines_.fail(
                "no link is up: the file is truncated, or from `iblinkinfo -d`, which lists only the ports "
                "that are down; capture it again without -d");
        }
        for (const NodeId id : seen_twice_) builder_.make_switch(id);
        const bool has_only_switches = std::ranges::all_of(builder_.nodes(), is_a_switch);
        if (std::ranges::none_of(builder_.nodes(), is_a_switch) && !builder_.has_whole_cable()) {
            lines_.fail(
                "no switch is described: the file is truncated, or from `iblinkinfo --cas-only`; capture it "
                "again in full");
        }
        return has_only_switches ? finish_bare_switches() : builder_.finish();
    }

private:
    // Where the port number ends and the state begins.
    static std::size_t find_link_state(std::string_view line) {
        for (std::size_t at = line.find("==("); at != std::string_view::npos; at = line.find("==(", at + 1)) {
            if (trimmed(line.substr(0, at)).ends_with(']')) return at;
        }
        return std::string_view::npos;
    }

    static bool starts_like_a_record(Scanner text) { return text.decimal() || text.eat("switch"); }

    static bool is_a_switch(const Node& node) { return node.kind == NodeKind::Switch; }

    FabricPlan finish_bare_switches() {
        const std::size_t added = add_adapters_at_far_ends(far_ends_, builder_);
        FabricPlan plan;
        try {
            plan = builder_.finish();
        } catch (const Error& error) {
            throw Error("{} (`iblinkinfo -S`, -G and -D list only a part of the fabric)", error.what());
        }
        if (added > 0) {
            lines_.warn(
                "the file lists only switches: it is from `iblinkinfo --switches-only`, or truncated. {} "
                "taken from the far ends{}",
                counted(added, "adapter is", "adapters are"), header_ ? ", with made-up GUIDs" : "");
        }
        return plan;
    }

    Port need_port(const LinkedPort& port, LinkRate rate) const {
        if (port.number || port.text.empty()) return lines_.need_port(port.number);
        if (rate.speed == SignallingRate::Xdr)
            throw PlanesError(lines_.place(lines_.number()), "this port is one of them");
        refuse_label(port);
    }

    [[noreturn]] void refuse_label(const LinkedPort& port) const {
        lines_.fail(
            "the port has the label \"{}\" in place of its number, which that does not tell; give the "
            "whole ibdiagnet2 folder, or its ibdiagnet2.db_csv or ibdiagnet2.net_dump",
            printable(port.text.substr(0, 40)));
    }

    bool take_link() {
        const std::size_t state_at = find_link_state(lines_.line());
        if (state_at == std::string_view::npos) return false;
        Scanner own(lines_.line().substr(0, state_at));
        Scanner peer(lines_.line().substr(state_at + 3));
        const auto state = peer.until("==>");
        if (!state) lines_.fail("expected \"==>\" after the link's state; correct the line");
        HalfCable half = scan_state(*state);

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
        header_has_ports_ = true;
        node.system_guid = node.guid;
        const std::uint64_t lid = lines_.need(own.decimal(), "a LID", UINT16_MAX);
        const LinkedPort port = scan_linked_port(own);
        half.near = {builder_.add_node(node), need_port(port, half.rate)};
        Node& known = builder_.node(half.near.node);
        // The number that a label suggests must also be the port's place in the list.
        if (node.kind == NodeKind::Switch && port.label == port.text && port.number != known.port_count + 1)
            refuse_label(port);
        if (description && known.port_count > 0) seen_twice_.push_back(half.near.node);
        known.port_count = std::max<unsigned>(known.port_count, raw(half.near.port));
        builder_.add_address(half.near.node, half.near.port, node.guid, lid);
        builder_.label(half.near, port.label);
        if (take_peer(peer, half) && !description &&
            !builder_.call(half.near.node, link_end_name(node.description, lid, half.near.port))) {
            lines_.fail(
                "two nodes have this LID and description; capture with `iblinkinfo --line`, which gives "
                "GUIDs");
        }
        return true;
    }

    // From "4X 25.78125 Gbps Active/ LinkUp)".
    static HalfCable scan_state(std::string_view text) {
        const std::string_view to_state = trimmed(text.substr(0, text.find('/')));
        Scanner rate(to_state);
        const Number width = rate.decimal();
        // Old versions have "undefined (16)" for 2x.
        const bool has_width = width && rate.eat("x");
        if (!has_width) rate.seek(")");
        return {.rate = rate_of(has_width ? width : std::nullopt, scan_signalling_rate(rate)),
                .active = !is_inactive_state(Scanner(to_state.substr(to_state.find_last_of(" \t") + 1)))};
    }

    // False when the port leads nowhere.
    bool take_peer(Scanner text, HalfCable half) {
        if (text.eat("\"port not available")) {
            builder_.add_silent_port(half.near, lines_.number());
            return false;
        }
        if (text.eat("[")) return false;
        const Number guid = text.has_hex_prefix() ? text.hex() : std::nullopt;
        const std::uint64_t lid = lines_.need(text.decimal(), "the peer's LID", UINT16_MAX);
        const LinkedPort port = scan_linked_port(text);
        half.peer_port = need_port(port, half.rate);
        const auto description = text.quoted_to_last();
        if (!description) lines_.fail("expected the peer's description in quotes; correct the line");
        half.peer = guid ? guid_text(Guid{*guid}) : link_end_name(*description, lid, half.peer_port);
        if (has_notes_) half.best = scan_best_rate(text, half.rate);
        far_ends_.push_back({half.near, guid, lid, std::string(port.text), std::string(*description)});
        builder_.add_half(std::move(half));
        return true;
    }

    LineReader& lines_;
    PlanBuilder builder_;
    bool has_notes_;  // ibdiagnet's dialect is not known to write any
    std::optional<Node> header_;
    bool header_has_ports_ = false;
    std::vector<NodeId> seen_twice_;
    std::vector<FarEnd> far_ends_;
};

}  // namespace

bool is_iblinkinfo_line(std::string_view line) {
    Scanner text(line);
    return scan_link_header(line) ||
           (text.has_hex_prefix() && text.hex() && text.eat("\"") && text.seek("] ==("));
}

FabricPlan read_iblinkinfo(Capture& capture) {
    return LinkInfoReader(capture).read();
}

}  // namespace ibweave
