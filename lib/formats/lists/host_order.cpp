#include "formats/lists/host_order.h"

#include <fmt/format.h>

#include "formats/text/node_text.h"

namespace ibweave {

std::string host_order_text(const Fabric& fabric, const std::vector<EndpointId>& order) {
    std::string text;
    for (const EndpointId id : order) {
        text += id == kNone ? "0xFFFF\tDUMMY\n"
                            : fmt::format("0x{:04x}\t{}\n", raw(fabric.endpoints()[id].lid),
                                          one_line_description(fabric.endpoint_node(id)));
    }
    return text;
}

}  // namespace ibweave
