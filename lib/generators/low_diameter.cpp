// Dragonfly, Megafly, Slim Fly and random regular graphs.
#include <algorithm>
#include <set>

#include "base/error.h"
#include "generators/topologies.h"

namespace ibweave::generators {
namespace {

// Returns the first one's index.
unsigned add_groups(Blueprint& out, std::string_view role, unsigned groups, unsigned size, unsigned hosts) {
    const unsigned first = out.switches().size();
    for (unsigned group = 0; group < groups; ++group) {
        for (unsigned i = 0; i < size; ++i)
            out.add_switch(fmt::format("group{}-{}-{}", group, role, i), hosts);
    }
    return first;
}

// Joins each two groups by as many cables as the ports allow, spread evenly over each group's `size`
// switches.
void join_groups(Blueprint& out, const Groups& groups, unsigned first, unsigned size) {
    const unsigned others = groups.count - 1;
    if (others == 0) return;
    const unsigned cables = size * groups.global_ports / others;
    if (cables == 0) {
        throw Error("a group has {} global ports, too few for {} other groups; lower G or raise H",
                    size * groups.global_ports, others);
    }
    const auto end = [&](unsigned group, unsigned other, unsigned cable) -> unsigned {
        const std::uint64_t slot = cable * others + other - (other > group);
        return first + group * size + slot * size / (cables * others);
    };
    for (unsigned a = 0; a < groups.count; ++a) {
        for (unsigned b = a + 1; b < groups.count; ++b) {
            for (unsigned cable = 0; cable < cables; ++cable) out.join(end(a, b, cable), end(b, a, cable));
        }
    }
}

bool is_prime(unsigned number) {
    for (unsigned divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) return false;
    }
    return number > 1;
}

using Pair = std::pair<unsigned, unsigned>;

// Exchanges the ends of random pairs of cables, which keeps every degree. The first `kept` are left alone.
void exchange_ends(std::vector<Pair>& pairs, std::size_t kept, unsigned switches, Shuffler& random) {
    constexpr unsigned kTriesPerCable = 20;
    std::vector<bool> joined(std::size_t{switches} * switches);
    const auto bit = [&](const Pair& pair) {
        return joined[std::min(pair.first, pair.second) * switches + std::max(pair.first, pair.second)];
    };
    for (const Pair& pair : pairs) bit(pair) = true;
    const std::size_t loose = pairs.size() - kept;
    for (std::size_t tries = 0; tries < kTriesPerCable * loose; ++tries) {
        Pair& one = pairs[kept + random.below(loose)];
        Pair& two = pairs[kept + random.below(loose)];
        if (random.below(2) == 1) std::swap(two.first, two.second);
        const Pair firsts{one.first, two.first}, seconds{one.second, two.second};
        if (one.first == two.first || one.second == two.second || bit(firsts) || bit(seconds)) continue;
        bit(one) = bit(two) = false;
        one = firsts;
        two = seconds;
        bit(one) = bit(two) = true;
    }
}

}  // namespace

void draw_dragonfly(Blueprint& out, const Groups& groups) {
    add_groups(out, "switch", groups.count, groups.leaves, groups.hosts);
    for (unsigned a = 0; a < groups.count * groups.leaves; ++a) {
        for (unsigned b = a + 1; b % groups.leaves != 0; ++b) out.join(a, b);
    }
    join_groups(out, groups, 0, groups.leaves);
}

void draw_megafly(Blueprint& out, const Groups& groups, unsigned spines, unsigned uplink_cables) {
    add_groups(out, "leaf", groups.count, groups.leaves, groups.hosts);
    const unsigned first_spine = add_groups(out, "spine", groups.count, spines, 0);
    for (unsigned leaf = 0; leaf < first_spine; ++leaf) {
        for (unsigned spine = 0; spine < spines; ++spine) {
            out.join(leaf, first_spine + leaf / groups.leaves * spines + spine, uplink_cables);
        }
    }
    join_groups(out, groups, first_spine, spines);
}

// The McKay-Miller-Siran graph: points (0, x, y) and lines (1, m, c) of the plane over the integers mod q.
void draw_slimfly(Blueprint& out, unsigned q, unsigned hosts) {
    if (!is_prime(q) || q % 4 != 1) throw Error("Q must be a prime of the form 4n + 1; try 5, 13, 17 or 29");
    add_groups(out, "switch", 2 * q, q, hosts);
    std::set<unsigned> squares;
    for (unsigned x = 1; x < q; ++x) squares.insert(x * x % q);
    for (unsigned a = 0; a < 2 * q * q; ++a) {
        for (unsigned b = a + 1; b % q != 0; ++b) {
            if (squares.contains(b - a) == (a < q * q)) out.join(a, b);
        }
    }
    for (unsigned x = 0; x < q; ++x) {
        for (unsigned line = 0; line < q * q; ++line)
            out.join(x * q + (line / q * x + line) % q, q * q + line);
    }
}

// A ring through the switches in random order keeps them connected; all other cables are mixed.
void draw_random(Blueprint& out, unsigned switches, unsigned degree, unsigned hosts, Shuffler& random) {
    if (degree < 2 || degree >= switches || degree > kMaxPorts || switches * degree % 2 != 0) {
        throw Error("DEGREE must be from 2 to {}, below SWITCHES, and even if SWITCHES is odd; change it",
                    kMaxPorts);
    }
    for (unsigned at = 0; at < switches; ++at) out.add_switch(fmt::format("switch-{}", at), hosts);
    const std::vector<unsigned> ring = random.permutation(switches);
    std::vector<Pair> pairs;
    for (unsigned step = 1; step <= degree / 2; ++step) {
        for (unsigned i = 0; i < switches; ++i) pairs.emplace_back(ring[i], ring[(i + step) % switches]);
    }
    for (unsigned i = 0; degree % 2 == 1 && i < switches / 2; ++i) {
        pairs.emplace_back(ring[i], ring[i + switches / 2]);
    }
    exchange_ends(pairs, switches, switches, random);
    for (const unsigned index : random.permutation(pairs.size()))
        out.join(pairs[index].first, pairs[index].second);
}

}  // namespace ibweave::generators
