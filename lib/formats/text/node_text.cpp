#include "formats/text/node_text.h"

namespace ibweave {

std::string one_line(std::string_view untrusted, std::string_view unsafe, std::string_view safe) {
    std::string text(untrusted.substr(0, 64));
    for (char& byte : text) {
        if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7F') byte = ' ';
        if (const std::size_t at = unsafe.find(byte); at != std::string_view::npos) byte = safe[at];
    }
    return text;
}

std::string_view kind_name(NodeKind kind) {
    return kind == NodeKind::Switch ? "Switch" : kind == NodeKind::Adapter ? "Channel Adapter" : "Router";
}

Address address_at(const Node& node, Port port) {
    for (const Address& address : node.addresses) {
        if (address.port == port || node.kind == NodeKind::Switch) return address;
    }
    return {};
}

}  // namespace ibweave
