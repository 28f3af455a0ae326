// Where the usable cables fall short of a grid.
#pragma once

#include <vector>

#include "topology/grid/grid.h"

namespace ibweave {

// Whether no cable, router or line of the grid is missing from `graph`.
bool is_intact(const SwitchGraph& graph, const Grid& grid);

// By switch: the dimensions that a router has no usable cable in, the line mates that it lacks one to, and
// the routers that a subnet has lost.
std::vector<unsigned> faults_at_switches(const SwitchGraph& graph, const Grid& grid);

// A slab of dimension d is the routers that agree in all coordinates from d up: a single router, then a row,
// then a plane. The lines of dimension d join such slabs into one of dimension d + 1, and one of them is the
// root there, which detours cross.
class Slabs {
public:
    // Where faults leave the choice, roots have the coordinates of `preferred`, which may be kNone.
    Slabs(const SwitchGraph& graph, const Grid& grid, SwitchId preferred);

    bool is_root(SwitchId router, unsigned d) const { return slabs_[d][slab_of_[d][router]].is_root; }
    // Whether it joins its own routers, and each of them to the other slabs, with no help from those.
    bool is_sound(SwitchId router, unsigned d) const { return slabs_[d][slab_of_[d][router]].is_sound; }
    bool has_lost(SwitchId router, unsigned d) const { return slabs_[0][slab_of_[0][router]].lost[d] > 0; }
    // The router that lies in the root at every dimension.
    SwitchId hub() const { return hub_; }

private:
    struct Slab {
        SwitchId member = kNone;        // its own hub
        std::vector<std::size_t> lost;  // by dimension; an absent router has lost one in each
        bool holds_together = true;
        bool is_sound = false;
        bool is_root = false;
    };

    Slab join(const Grid& grid, unsigned d, const std::vector<unsigned>& parts, SwitchId preferred);

    std::vector<std::vector<Slab>> slabs_;        // by dimension
    std::vector<std::vector<unsigned>> slab_of_;  // by dimension, then router
    std::vector<unsigned> hosts_on_subnet_;       // by router: those on its line of the first dimension
    SwitchId hub_ = kNone;
};

}  // namespace ibweave
