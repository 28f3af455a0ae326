// Each function draws one topology on an empty Blueprint, the switches with hosts first and in order.
// Each throws Error for numbers that describe no such topology.
#pragma once

#include <vector>

#include "base/shuffler.h"
#include "generators/blueprint.h"

namespace ibweave::generators {

using Sizes = std::vector<unsigned>;

// One value per level, from the hosts' own cables upward.
void draw_xgft(Blueprint& out, const Sizes& children, const Sizes& parents, const Sizes& cables);
void draw_irregular_tree(Blueprint& out, unsigned leaves, unsigned hosts, Shuffler& random);
struct RailCluster {
    unsigned servers;  // in a unit
    unsigned rails;
    unsigned units;
    unsigned spines;
    unsigned uplinks;  // of a leaf
};
void draw_rails(Blueprint& out, const RailCluster& cluster);
void draw_kns(Blueprint& out, const Sizes& sides, unsigned hosts, unsigned stages);

enum class Line { Path, Ring, Clique };
// Mesh, torus or HyperX, by how the switches along one dimension are joined.
void draw_grid(Blueprint& out, const Sizes& sides, unsigned hosts, Line line);

struct Groups {
    unsigned count = 0;
    unsigned leaves = 0;  // switches with hosts, per group
    unsigned hosts = 0;
    unsigned global_ports = 0;  // per switch that has any
};
void draw_dragonfly(Blueprint& out, const Groups& groups);
void draw_megafly(Blueprint& out, const Groups& groups, unsigned spines, unsigned uplink_cables);

void draw_slimfly(Blueprint& out, unsigned q, unsigned hosts);
void draw_random(Blueprint& out, unsigned switches, unsigned degree, unsigned hosts, Shuffler& random);

}  // namespace ibweave::generators
