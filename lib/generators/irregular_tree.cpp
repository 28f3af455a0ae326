// A tree as clusters grow one. The seed decides which irregularities it has, and where.
#include <fmt/format.h>

#include "generators/topologies.h"

namespace ibweave::generators {
namespace {

// The switches of one spine that leaves plug into: itself, or a director's line cards.
using Spine = std::vector<unsigned>;

class IrregularTree {
public:
    IrregularTree(Blueprint& out, Shuffler& random) : out_(out), random_(random) {}

    void draw(unsigned leaves, unsigned hosts) {
        for (unsigned leaf = 0; leaf < leaves; ++leaf)
            out_.add_switch(fmt::format("leaf-{}", leaf),
                            has_small_leaves_ && one_in(2) ? between(1, hosts) : hosts);
        const unsigned trunk = between(1, 3);
        std::vector<Spine> spines(between(2, 6));
        for (unsigned i = 0; i < spines.size(); ++i) {
            spines[i] = has_directors_ && one_in(2) ? add_director(i, leaves * trunk)
                                                    : Spine{add_upper_switch(fmt::format("spine-{}", i))};
        }
        for (unsigned leaf = 0; leaf < leaves; ++leaf) {
            const bool is_fast = has_mixed_rates_ && !one_in(3);
            // Every leaf is on the first spine and the first leaf on every spine, which joins them all.
            for (std::size_t i = 0; i < spines.size(); ++i) {
                const bool is_odd = has_unequal_uplinks_ && one_in(3);
                const unsigned cables = is_odd ? between(i == 0 || leaf == 0 ? 1 : 0, trunk + 1) : trunk;
                for (unsigned cable = 0; cable < cables; ++cable)
                    out_.join(leaf, spines[i][(leaf * trunk + cable) % spines[i].size()], 1, is_fast);
            }
        }
    }

private:
    bool one_in(unsigned count) { return random_.below(count) == 0; }
    unsigned between(unsigned least, unsigned most) { return least + random_.below(most - least + 1); }

    unsigned add_upper_switch(std::string name) {
        return out_.add_switch(std::move(name), has_upper_hosts_ && one_in(3) ? between(1, 4) : 0);
    }

    // Within it, each line card has as many cables as it has for leaves.
    Spine add_director(unsigned number, unsigned ports) {
        Spine line_cards(between(2, 4));
        for (unsigned i = 0; i < line_cards.size(); ++i)
            line_cards[i] = add_upper_switch(fmt::format("director-{}-line-{}", number, i));
        const unsigned fabric_cards = between(2, 3);
        for (unsigned i = 0; i < fabric_cards; ++i) {
            const unsigned card = out_.add_switch(fmt::format("director-{}-fabric-{}", number, i));
            for (const unsigned line_card : line_cards)
                out_.join(line_card, card, 1 + ports / line_cards.size() / fabric_cards, has_mixed_rates_);
        }
        return line_cards;
    }

    Blueprint& out_;
    Shuffler& random_;
    bool has_small_leaves_ = one_in(2);
    bool has_unequal_uplinks_ = one_in(2);
    bool has_directors_ = one_in(2);
    bool has_mixed_rates_ = one_in(2);
    bool has_upper_hosts_ = one_in(2);
};

}  // namespace

void draw_irregular_tree(Blueprint& out, unsigned leaves, unsigned hosts, Shuffler& random) {
    IrregularTree(out, random).draw(leaves, hosts);
}

}  // namespace ibweave::generators
