#include "formats/topology/topology_formats.h"

namespace ibweave {

const TopologyFormat* topology_format_starting(std::string_view line) {
    for (const TopologyFormat& format : kTopologyFormats) {
        if (format.starts_at(line)) return &format;
    }
    return nullptr;
}

}  // namespace ibweave
