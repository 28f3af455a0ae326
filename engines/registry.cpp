#include "engines/registry.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "engines/engines.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

template <auto Recognise, auto Propose>
Proposal recognise_and_propose(const Survey& survey) {
    return Propose(survey, Recognise(survey.cabled));
}

}  // namespace

std::span<const Engine> engines() {
    static const Engine updown{"updown", "", propose_updown};
    static const std::array all{
        Engine{"weave", "", propose_weave, &updown},
        Engine{"path2sl", "", propose_weave, &updown, true},
        Engine{"kns", "a KNS", recognise_and_propose<recognise_kns, propose_kns>},
        Engine{"dmodk", "a fat tree", [](const Survey& survey) { return propose_dmodk(survey); }},
        updown,
        Engine{"hyperx", "a HyperX", recognise_and_propose<recognise_hyperx, propose_hyperx>},
        Engine{"dragonfly", "a Dragonfly", recognise_and_propose<recognise_dragonfly, propose_dragonfly>},
        Engine{"megafly", "a Megafly", recognise_and_propose<recognise_megafly, propose_megafly>},
        Engine{"dmodk-plain", "a regular fat tree", propose_plain_dmodk},
        Engine{
            .name = "random-minimal", .topology = "", .propose = propose_random_minimal, .draws_lots = true},
    };
    return all;
}

std::vector<std::string_view> engine_names(const std::optional<Engine>& outside) {
    std::vector<std::string_view> names;
    for (const Engine& engine : engines()) names.push_back(engine.name);
    if (outside) names.push_back(outside->name);
    return names;
}

Engine engine_named(std::string_view name, const std::optional<Engine>& outside) {
    if (outside && outside->name == name) return *outside;
    for (const Engine& engine : engines()) {
        if (engine.name == name) return engine;
    }
    throw Error("there is no engine \"{}\"; choose among {}", printable(name),
                fmt::join(engine_names(outside), ", "));
}

}  // namespace ibweave
