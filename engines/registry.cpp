#include "engines/registry.h"

#include <fmt/format.h>

#include <array>

#include "engines/engines.h"
#include "fabric/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

template <auto Recognise, auto Propose>
Proposal recognise_and_propose(const Survey& survey) {
    return Propose(survey, Recognise(survey.cabled));
}

constexpr Engine kUpdown{"updown", "", propose_updown};

constexpr std::array kEngines{
    Engine{"weave", "", propose_weave, &kUpdown},
    Engine{"path2sl", "", propose_weave, &kUpdown, true},
    Engine{"kns", "a KNS", recognise_and_propose<recognise_kns, propose_kns>},
    Engine{"dmodk", "a fat tree", propose_dmodk},
    kUpdown,
    Engine{"hyperx", "a HyperX", recognise_and_propose<recognise_hyperx, propose_hyperx>},
    Engine{"dragonfly", "a Dragonfly", recognise_and_propose<recognise_dragonfly, propose_dragonfly>},
    Engine{"megafly", "a Megafly", recognise_and_propose<recognise_megafly, propose_megafly>},
};

constexpr auto kEngineNames = [] {
    std::array<std::string_view, kEngines.size()> names;
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = kEngines[i].name;
    return names;
}();

}  // namespace

std::span<const Engine> engines() {
    return kEngines;
}

std::span<const std::string_view> engine_names() {
    return kEngineNames;
}

const Engine& engine_named(std::string_view name) {
    for (const Engine& engine : kEngines) {
        if (engine.name == name) return engine;
    }
    throw Error("there is no engine \"{}\"; choose among {}", printable(name), fmt::join(kEngineNames, ", "));
}

}  // namespace ibweave
