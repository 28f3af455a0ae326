// ibnetdiscover -p. It gives no node GUID for an adapter, so each port becomes an adapter of its own.
//
//   SW  4  1 0x0002c90200000010 4x EDR - CA  9  1 0x0002c90300000071 ( 'leaf-1' - 'node07 HCA-1' )
//   SW  4  2 0x0002c90200000010 4x SDR                                 'leaf-1'
#include <algorithm>

#include "fabric/names.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

struct ListedPort {
    NodeKind kind{};
    Number lid{};
    Number port{};
    Number guid{};
};

std::optional<ListedPort> scan_listed_port(Scanner& text) {
    ListedPort listed;
    if (text.eat("ca")) {
        listed.kind = NodeKind::Adapter;
    } else if (text.eat("rt")) {
        listed.kind = NodeKind::Router;
    } else if (!text.eat("sw")) {
        return std::nullopt;
    }
    listed.lid = text.decimal();
    listed.port = text.decimal();
    if (!listed.lid || !listed.port || !text.has_hex_prefix()) return std::nullopt;
    listed.guid = text.hex();
    return listed;
}

std::string_view listed_description(Scanner text, bool is_cabled, const LineReader& lines) {
    const std::string_view rest = text.rest();
    const std::size_t first = rest.find('\'');
    const std::size_t last = is_cabled ? rest.find("' - '", first + 1) : rest.rfind('\'');
    if (last == std::string_view::npos || last <= first) {
        lines.fail("expected a description in single quotes; correct the line");
    }
    return rest.substr(first + 1, last - first - 1);
}

void add_listed_port(const ListedPort& own, Scanner text, const LineReader& lines, PlanBuilder& builder) {
    const Guid guid = lines.need_guid(own.guid);
    const Port port = lines.need_port(own.port);
    const std::optional<LinkRate> rate = scan_named_rate(text);
    Scanner past_rate = text;
    const auto before_dash = past_rate.until("-");
    const bool is_cabled = before_dash && before_dash->find('\'') == std::string_view::npos;
    if (!is_cabled && own.kind != NodeKind::Switch) return;
    const NodeId id =
        builder.add_node({.kind = own.kind,
                          .guid = guid,
                          .system_guid = guid,
                          .description = std::string(listed_description(text, is_cabled, lines))});
    builder.node(id).port_count = std::max<unsigned>(builder.node(id).port_count, raw(port));
    builder.add_address(id, port, guid, own.lid);
    if (!is_cabled) return;
    const ListedPort peer = scan_listed_port(past_rate).value_or(ListedPort{});
    builder.add_half({.near = {id, port},
                      .peer = guid_text(lines.need_guid(peer.guid)),
                      .peer_port = lines.need_port(peer.port),
                      .rate = rate.value_or(kUnknownRate)});
}

}  // namespace

bool is_port_list_line(std::string_view line) {
    Scanner text(line);
    return scan_listed_port(text).has_value();
}

FabricPlan read_port_list(Capture& capture) {
    LineReader& lines = capture.lines;
    PlanBuilder builder(capture);
    do {
        Scanner text(lines.line());
        if (const std::optional<ListedPort> own = scan_listed_port(text)) {
            add_listed_port(*own, text, lines, builder);
        } else {
            lines.skip();
        }
    } while (lines.next());
    return builder.finish();
}

}  // namespace ibweave
