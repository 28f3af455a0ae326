// Routers on a grid, the routers of each line joined: by a subnet in a KNS, each to each in a HyperX.
#pragma once

#include <string>
#include <vector>

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

struct GridLine {
    std::vector<SwitchId> routers;
    std::vector<SwitchId> subnet;  // the switches between them, if any
    unsigned dimension = 0;
};

struct Grid {
    Shape shape;
    std::vector<unsigned> extent;  // by dimension; ascending, as recognised
    std::vector<SwitchId> routers;
    std::vector<GridLine> lines;
    std::vector<unsigned> line_of;  // by channel; kNone for a cable that belongs to no line

    bool is_router(SwitchId at) const { return shape.level[at] == 0; }
    void swap_dimensions(unsigned a, unsigned b);
    // "8x8x4"
    std::string extent_text() const;
};

// Given the routers and lines, finds each line's dimension, the extents and each switch's coordinates.
// Throws Mismatch when the lines do not form a grid.
void assign_coordinates(const SwitchGraph& graph, Grid& grid);

std::string hypercube_name(std::size_t dimensions);

// Each throws Mismatch.
Grid recognise_kns(const SwitchGraph& graph);
Grid recognise_hyperx(const SwitchGraph& graph);

}  // namespace ibweave
