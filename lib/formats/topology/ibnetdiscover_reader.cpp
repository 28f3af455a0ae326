// ibnetdiscover's output (plain, -g, -f), ibdiagnet's dialect of it, and ibsim's descriptions:
//
//   switchguid=0x2c90200000010(2c90200000010)
//   Switch  36 "S-0002c90200000010"  # "leaf-1" base port 0 lid 4 lmc 0
//   [1]  "H-0002c90300000070"[1](2c90300000071)  # "node07 HCA-1" lid 9 4xEDR
//
// ibdiagnet puts a label after a port's number, as in [13](1/7/1). What the format has no place for, we write
// in comments above a node:
//
//   # port 13: label "1/7/1"
#include <array>
#include <map>
#include <utility>

#include "fabric/names.h"
#include "formats/port_codes.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

struct NodeHeader {
    NodeKind kind{};
    std::uint64_t port_count = 0;
    std::string_view id{};
};

std::optional<NodeHeader> scan_node_header(Scanner& text) {
    NodeHeader header;
    if (text.eat("hca") || text.eat("ca")) {
        header.kind = NodeKind::Adapter;
    } else if (text.eat("rt")) {
        header.kind = NodeKind::Router;
    } else if (!text.eat("switch")) {
        return std::nullopt;
    }
    const Number port_count = text.decimal();
    const auto id = text.quoted();
    if (!port_count || !id) return std::nullopt;
    return NodeHeader{header.kind, *port_count, *id};
}

// The kind of node whose GUIDs the line sets.
std::optional<NodeKind> scan_guid_key(Scanner& text) {
    std::optional<NodeKind> kind;
    if (text.eat("switchguid")) {
        kind = NodeKind::Switch;
    } else if (text.eat("caguid") || text.eat("hcaguid")) {
        kind = NodeKind::Adapter;
    } else if (text.eat("rtguid")) {
        kind = NodeKind::Router;
    }
    if (kind) text.eat("s");
    return text.rest().starts_with('=') || text.rest().starts_with('+') ? kind : std::nullopt;
}

Number guid_in_id(std::string_view id) {
    Scanner text(id);
    if (!(text.eat("s-") || text.eat("h-") || text.eat("r-")) || text.rest().size() != 16)
        return std::nullopt;
    const Number guid = text.hex();
    return text.done() ? guid : std::nullopt;
}

// What may follow a port number: "[ext 3]" inside a chassis, a label in brackets, and an adapter's port GUID.
struct PortSuffix {
    std::string_view label{};
    Number guid{};
};

PortSuffix scan_port_suffix(Scanner& text, bool may_have_guid) {
    PortSuffix suffix;
    if (text.eat("[ ext")) suffix.label = text.until("]").value_or("");
    while (text.eat("(")) {
        const std::string_view inside = text.until(")").value_or("");
        const bool is_last = !text.rest().starts_with('(');
        if (may_have_guid && is_last) suffix.guid = Scanner(inside).only(&Scanner::hex);
        if (!suffix.guid) suffix.label = inside;
    }
    return suffix;
}

Number scan_remarked_port(Scanner& text) {
    const Number port = text.eat("# port") ? text.decimal() : std::nullopt;
    if (!port || !text.eat(":")) return std::nullopt;
    Scanner remark = text;
    return remark.eat("label \"") || remark.eat("not active") || remark.eat("weighed as") ? port
                                                                                          : std::nullopt;
}

bool is_ibsim_directive(Scanner text) {
    return text.eat("include \"") || text.eat("module = \"");
}

class IbnetdiscoverReader {
public:
    explicit IbnetdiscoverReader(Capture& capture)
        : capture_(capture), lines_(capture.lines), builder_(capture) {}

    FabricPlan read() {
        do {
            const Scanner text(lines_.line());
            if (!take_port(text) && !take_node(text) && !take_guid(text) && !take_remark(text) &&
                !take_setting(text))
                lines_.skip();
        } while (lines_.next());
        return builder_.finish();
    }

private:
    // ibsim numbers the nodes of each kind on from the last GUID that was stated.
    struct GuidCounter {
        std::uint64_t base = 0;
        std::uint64_t next = base;
        bool stated = false;
    };

    struct RateCodes {
        std::uint64_t width = 2;
        std::uint64_t speed = 1;
        std::uint64_t extended_speed = 0;
    };

    struct PortRemark {
        std::string label{};
        bool active = true;
        SignallingRate weighed_as = SignallingRate::Unknown;
    };

    bool take_remark(Scanner text) {
        const Number port = scan_remarked_port(text);
        if (!port) return false;
        PortRemark& remark = coming_remarks_[lines_.need_port(port)];
        if (text.eat("label")) remark.label = text.quoted_to_last().value_or("");
        if (text.eat("not active")) remark.active = false;
        if (text.eat("weighed as")) remark.weighed_as = scan_signalling_rate(text);
        return true;
    }

    bool take_guid(Scanner text) {
        const std::optional<NodeKind> kind = scan_guid_key(text);
        if (!kind) return false;
        GuidCounter& counter = counters_[raw(*kind)];
        const bool is_relative = text.eat("+");
        text.eat("=");
        const std::uint64_t value = raw(lines_.need_guid(text.number()));
        if (!is_relative) counter.base = value;
        counter.next = is_relative ? counter.base + value : value;
        counter.stated = true;
        if (kind == NodeKind::Switch) switch_port_guid_ = scan_port_suffix(text, true).guid;
        return true;
    }

    bool take_setting(Scanner text) {
        if (is_ibsim_directive(text) || text.eat("@[")) {
            lines_.fail(
                "ibsim's includes, modules and aliases are not supported; run ibnetdiscover under ibsim and "
                "give its output");
        }
        if (text.rest().starts_with("do ")) lines_.warn("the ibsim command is not carried out");
        std::uint64_t* setting = text.eat("sysimgguid =") ? &system_guid_
                                 : text.eat("width =")    ? &default_codes_.width
                                 : text.eat("speed =")    ? &default_codes_.speed
                                 : text.eat("extspeed =") ? &default_codes_.extended_speed
                                                          : nullptr;
        if (setting != nullptr) *setting = lines_.need(text.number(), "a number", UINT64_MAX);
        return setting != nullptr;
    }

    Guid next_guid(const NodeHeader& header) {
        GuidCounter& counter = counters_[raw(header.kind)];
        const bool is_stated = std::exchange(counter.stated, false);
        const Number named = guid_in_id(header.id);
        // For the chips of one chassis, ibdiagnet states the chassis' GUID, and the chip's in brackets.
        const bool states_chassis =
            capture_.author == Author::Ibdiagnet || (named == switch_port_guid_ && named != counter.next);
        if (named && (!is_stated || states_chassis)) return Guid{*named};
        const std::uint64_t used = header.kind == NodeKind::Switch ? 1 : header.port_count + 1;
        return Guid{std::exchange(counter.next, counter.next + used)};
    }

    bool take_node(Scanner text) {
        const std::optional<NodeHeader> header = scan_node_header(text);
        if (!header) return false;
        Node node{.kind = header->kind, .guid = next_guid(*header), .description = std::string(header->id)};
        node.port_count = lines_.need(header->port_count, "a node's port count", kMaxPorts);
        node.system_guid = system_guid_ != 0 ? Guid{std::exchange(system_guid_, 0)} : node.guid;
        if (text.seek("#")) scan_description(text, node.description);
        const NodeId id = builder_.add_node(node);
        if (id != node_count_++ || !builder_.call(id, std::string(header->id))) {
            lines_.fail("a second node is called \"{}\" or has GUID {}; give each its own",
                        printable(header->id), guid_text(node.guid));
        }
        remarks_ = std::exchange(coming_remarks_, {});
        for (const auto& [port, remark] : remarks_) builder_.label({id, port}, remark.label);
        if (node.kind == NodeKind::Switch) {
            const Number port_guid = std::exchange(switch_port_guid_, std::nullopt);
            add_address(Port{0}, port_guid.value_or(raw(node.guid)), text);
        }
        return true;
    }

    static void scan_description(Scanner& comment, std::string& description) {
        if (const auto quoted = comment.quoted_to_last()) {
            description = *quoted;
            return;
        }
        std::string_view bare = comment.rest();
        for (const char* end : {" enhanced port ", " base port ", " lid "})
            bare = bare.substr(0, bare.find(end));
        if (!bare.empty()) description = bare;
        comment = Scanner(comment.rest().substr(bare.size()));
    }

    void add_address(Port port, std::uint64_t guid, Scanner comment) {
        const Number lid = comment.seek("lid") ? comment.number() : std::nullopt;
        const unsigned lmc = comment.eat("lmc") ? lines_.need(comment.number(), "an LMC", kMaxLmc) : 0;
        builder_.add_address(NodeId(node_count_ - 1), port, Guid{guid}, lid, lmc);
    }

    bool take_port(Scanner text) {
        const Number number = text.eat("[") ? text.decimal() : std::nullopt;
        if (!number || !text.eat("]")) return false;
        const bool is_switch = node_count_ > 0 && builder_.nodes().back().kind == NodeKind::Switch;
        const PortSuffix suffix = scan_port_suffix(text, !is_switch);
        const auto peer = text.quoted();
        if (!peer)
            return false;  // the other end of the cable will miss it, unless it is a shell's "[1]+ Done"
        if (node_count_ == 0) lines_.fail("a port comes before any node: the start of the file is missing");
        HalfCable half{.near = {NodeId(node_count_ - 1), lines_.need_port(number)},
                       .peer = std::string(*peer),
                       .peer_port = Port{1}};
        if (text.eat("[")) {
            half.peer_port = lines_.need_port(text.decimal());
            text.eat("]");
            scan_port_suffix(text, true);
        }
        const std::string_view tail = text.rest();
        if (!is_switch) {
            add_address(half.near.port, suffix.guid.value_or(raw(builder_.nodes().back().guid) + *number),
                        Scanner(tail.substr(0, tail.find('"'))));
        }
        builder_.label(half.near, suffix.label);
        scan_link(tail, half);
        if (const auto remark = remarks_.find(half.near.port); remark != remarks_.end()) {
            half.active = remark->second.active;
            if (!half.rate.is_known()) half.rate.weighed_as = remark->second.weighed_as;
        }
        builder_.add_half(std::move(half));
        return true;
    }

    // The rate by name, or else ibsim's options; either stands outside the peer's description.
    void scan_link(std::string_view tail, HalfCable& half) {
        RateCodes codes = default_codes_;
        std::optional<LinkRate> named;
        bool has_garbled_rate = false;
        for (const std::string_view part :
             {tail.substr(0, tail.find('"')), tail.substr(tail.rfind('"') + 1)}) {
            for (Scanner words(part); !words.done();) {
                Scanner word(words.word());
                word.eat("#");
                if (word.eat("w=")) codes.width = word.number().value_or(codes.width);
                if (word.eat("s=")) codes.speed = word.number().value_or(codes.speed);
                if (word.eat("e=")) codes.extended_speed = word.number().value_or(0);
                if (word.eat("v=")) {
                    half.vls = vls_of_code(lines_.need(word.number(), "a VLCap code", 15));
                    capture_.vls = ToldVls::Supported;
                }
                if (word.eat("?") || word.eat("undefined") || word.eat("unknown")) has_garbled_rate = true;
                if (const auto rate = scan_named_rate(word)) named = rate;
            }
        }
        if (!named && rates_are_named_ && lines_.ends_abruptly())
            lines_.fail("the link has no rate; capture it again");
        const bool is_captured = tail.find('"') != std::string_view::npos;
        if (!named && is_captured && (rates_are_named_ || has_garbled_rate)) named = kUnknownRate;
        rates_are_named_ = named && is_captured;
        half.rate = named.value_or(
            LinkRate{width_of_code(codes.width), speed_of_codes(codes.speed, codes.extended_speed)});
    }

    Capture& capture_;
    LineReader& lines_;
    PlanBuilder builder_;
    std::uint32_t node_count_ = 0;
    std::array<GuidCounter, 3> counters_{{{0x200000}, {0x100000}, {0}}};
    std::uint64_t system_guid_ = 0;
    Number switch_port_guid_;
    RateCodes default_codes_;
    std::map<Port, PortRemark> remarks_;         // on the present node
    std::map<Port, PortRemark> coming_remarks_;  // on the next
    bool rates_are_named_ = false;  // the last port's line was a capture's, with description and rate
};

}  // namespace

bool is_ibnetdiscover_line(std::string_view line) {
    if (Scanner remark(line); scan_remarked_port(remark)) return true;
    for (const char* key : {"vendid = 0x", "sysimgguid = 0x", "width=", "speed=", "extspeed="}) {
        if (Scanner(line).eat(key)) return true;
    }
    Scanner as_node(line);
    Scanner as_guid(line);
    return scan_node_header(as_node) || scan_guid_key(as_guid) || is_ibsim_directive(Scanner(line));
}

FabricPlan read_ibnetdiscover(Capture& capture) {
    return IbnetdiscoverReader(capture).read();
}

}  // namespace ibweave
