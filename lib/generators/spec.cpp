#include "generators/spec.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "fabric/names.h"
#include "generators/generate.h"
#include "generators/topologies.h"

namespace ibweave {
namespace generators {
namespace {

constexpr unsigned kMostDimensions = 64;

// The numbers of a spec: lists between colons.
struct Numbers {
    std::vector<Sizes> lists;
    Blueprint& out;
    Shuffler& random;

    // Each optional part takes `otherwise` when it is left out.
    unsigned at(std::size_t index, unsigned otherwise = 0) const {
        return index < lists[0].size() ? lists[0][index] : otherwise;
    }
    bool flat(std::size_t least, std::size_t most) const {
        return lists.size() == 1 && lists[0].size() >= least && lists[0].size() <= most;
    }
    unsigned after_sides(std::size_t index, unsigned otherwise = 0) const {
        return index + 1 < lists.size() ? lists[index + 1][0] : otherwise;
    }
    // A list of sides, then up to `most` single numbers.
    bool sided(std::size_t most) const {
        return lists.size() >= 2 && lists.size() <= most + 1 &&
               std::all_of(lists.begin() + 1, lists.end(),
                           [](const Sizes& list) { return list.size() == 1; });
    }
};

Sizes equal_sides(unsigned dimensions, unsigned side) {
    if (dimensions > kMostDimensions) throw Error("it has more than {} dimensions; lower N", kMostDimensions);
    Sizes sides(dimensions, side);
    return sides;
}

struct Form {
    std::string_view spelling;
    std::string_view meaning;
    bool (*fits)(const Numbers&);
    void (*draw)(const Numbers&);

    std::string_view name() const { return spelling.substr(0, spelling.find(':')); }
};

template <std::size_t Least, std::size_t Most = Least>
bool is_flat(const Numbers& n) {
    return n.flat(Least, Most);
}

template <std::size_t Most>
bool is_sided(const Numbers& n) {
    return n.sided(Most);
}

template <Line Kind>
void draw_sided_grid(const Numbers& n) {
    n.out.widen(n.after_sides(1, 1));
    draw_grid(n.out, n.lists[0], n.after_sides(0), Kind);
}

constexpr std::array<Form, 14> kForms{{
    {"kns:K,N,P[,S]", "K-ary N-direct S-indirect: K^N routers, each line joined by a tree of S stages",
     is_flat<3, 4>,
     [](const Numbers& n) { draw_kns(n.out, equal_sides(n.at(1), n.at(0)), n.at(2), n.at(3, 1)); }},
    {"kns:K1,K2..:P[:S[:C]]", "the same, with a K for each dimension, and C cables (1) for each link",
     is_sided<3>,
     [](const Numbers& n) {
         n.out.widen(n.after_sides(2, 1));
         draw_kns(n.out, n.lists[0], n.after_sides(0), n.after_sides(1, 1));
     }},
    {"xgft:M1,M2..:W1,W2..[:C1,C2..]",
     "fat tree: Mi children, Wi parents, Ci cables to each; W1 and C1 are 1",
     [](const Numbers& n) { return n.lists.size() == 2 || n.lists.size() == 3; },
     [](const Numbers& n) {
         draw_xgft(n.out, n.lists[0], n.lists[1],
                   n.lists.size() > 2 ? n.lists[2] : Sizes(n.lists[0].size(), 1));
     }},
    {"rails:S,R,U,W[,C]",
     "U units of S servers with R adapters: a leaf for each unit and rail, with C cables (S) to W spines",
     is_flat<4, 5>,
     [](const Numbers& n) {
         draw_rails(n.out, {n.at(0), n.at(1), n.at(2), n.at(3), n.at(4, n.at(0))});
     }},
    {"irregular:LEAVES,P",
     "a tree as clusters grow: unequal leaves, uplinks and rates, directors, hosts on spines", is_flat<2>,
     [](const Numbers& n) { draw_irregular_tree(n.out, n.at(0), n.at(1), n.random); }},
    {"torus:A,B..:P", "A x B.. switches, a ring along each dimension", is_sided<1>,
     draw_sided_grid<Line::Ring>},
    {"mesh:A,B..:P", "the same without the cables that close the rings", is_sided<1>,
     draw_sided_grid<Line::Path>},
    {"hyperx:A,B..:P[:C]", "all joined to all along each dimension, by C cables (1)", is_sided<2>,
     draw_sided_grid<Line::Clique>},
    {"ring:N,P", "N switches in a ring", is_flat<2>,
     [](const Numbers& n) { draw_grid(n.out, {n.at(0)}, n.at(1), Line::Ring); }},
    {"hypercube:N,P", "2^N switches", is_flat<2>,
     [](const Numbers& n) { draw_grid(n.out, equal_sides(n.at(0), 2), n.at(1), Line::Clique); }},
    {"dragonfly:A,P,H[,G]", "G groups (A*H+1) of A switches with H global ports each", is_flat<3, 4>,
     [](const Numbers& n) {
         draw_dragonfly(n.out, {n.at(3, n.at(0) * n.at(2) + 1), n.at(0), n.at(1), n.at(2)});
     }},
    {"megafly:L,P,H[,G[,S[,C]]]",
     "G groups (L*H+1) of L leaves and S spines (L), C cables (1) between each two", is_flat<3, 6>,
     [](const Numbers& n) {
         const Groups groups{n.at(3, n.at(0) * n.at(2) + 1), n.at(0), n.at(1), n.at(2)};
         draw_megafly(n.out, groups, n.at(4, n.at(0)), n.at(5, 1));
     }},
    {"slimfly:Q,P", "2*Q*Q switches at diameter two; Q is a prime of the form 4n+1", is_flat<2>,
     [](const Numbers& n) { draw_slimfly(n.out, n.at(0), n.at(1)); }},
    {"random:SWITCHES,DEGREE,P", "a connected random regular graph (Jellyfish)", is_flat<3>,
     [](const Numbers& n) { draw_random(n.out, n.at(0), n.at(1), n.at(2), n.random); }},
}};

// `text` is the rest of a spec from its first colon.
std::vector<Sizes> parse_lists(std::string_view text) {
    std::vector<Sizes> lists;
    while (!text.empty()) {
        if (text.front() == ':') lists.emplace_back();
        const std::string_view word = text.substr(1, text.find_first_of(",:", 1) - 1);
        unsigned value = 0;
        const char* end = std::from_chars(word.data(), word.data() + word.size(), value).ptr;
        if (end != word.data() + word.size() || value == 0 || value > kMaxUnicastLid) {
            throw Error("\"{}\" is not a whole number from 1 to {}; correct it", printable(word),
                        kMaxUnicastLid);
        }
        if (lists.back().size() == kMostDimensions) {
            throw Error("a list has more than {} numbers; shorten it", kMostDimensions);
        }
        lists.back().push_back(value);
        text.remove_prefix(word.size() + 1);
    }
    return lists;
}

}  // namespace

void draw_spec(Blueprint& out, std::string_view spec, Shuffler& random) {
    std::string name(spec.substr(0, spec.find(':')));
    for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
    std::string expected;
    for (const Form& form : kForms) {
        if (form.name() != name) continue;
        const Numbers numbers{parse_lists(spec.substr(name.size())), out, random};
        if (form.fits(numbers)) return form.draw(numbers);
        expected += fmt::format("{}{}", expected.empty() ? "" : " or ", form.spelling);
    }
    if (expected.empty()) throw Error("there is no such topology; use one of\n{}", spec_help());
    throw Error("the numbers do not fit the topology; write {}", expected);
}

}  // namespace generators

std::string spec_help() {
    std::string help;
    for (const generators::Form& form : generators::kForms) {
        help += fmt::format("  {:<31} {}\n", form.spelling, form.meaning);
    }
    return help + "P is the number of hosts on each switch that has any. Defaults are in brackets.";
}

}  // namespace ibweave
