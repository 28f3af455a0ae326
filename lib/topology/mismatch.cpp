#include "topology/mismatch.h"

namespace ibweave {

void require_connected(const SwitchGraph& graph) {
    if (graph.size() == 0) throw Mismatch("it has no switch");
    if (graph.fabric().component_count() > 1) {
        throw Mismatch("its switches fall into {} parts with no cable between them",
                       graph.fabric().component_count());
    }
}

}  // namespace ibweave
