// All that is odd about the cables of one fabric. Each fault is told once.
#pragma once

#include <optional>

#include "cabling/expectation.h"
#include "cabling/shortfalls.h"
#include "fabric/rails.h"
#include "fabric/slow_cables.h"

namespace ibweave::cabling {

// What the capture shows, whatever it is compared with.
struct Observation {
    Shape shape{};
    std::vector<SlowCable> slow_cables{}, at_their_best{};
    std::vector<CableId> inactive_cables{}, unrated_cables{};
};

// Its slow and inactive cables are those that are neither expected nor among the expectation's findings.
struct Inspection : Observation {
    std::optional<Expectation> expectation{};

    // Inferred from the shape. Empty where there is an expectation, which knows better.
    std::vector<Swap> swaps{};
    std::vector<CableId> suspects{};  // two of them are swapped, and the graph cannot tell which
    std::vector<Move> moves{};
    std::vector<Gap> gaps{};
    std::vector<Shortfall> shortfalls{};
    std::vector<ChannelId> surplus{};
    std::vector<NodeId> stray_switches{};
    std::vector<InferredServer> short_of_rails{};
    std::vector<CrossedRail> crossed_rails{};
    std::vector<NodeId> cabled_otherwise{};  // so regularly that it seems to be by design
    std::size_t unexplained = 0;
    std::vector<NodeId> islands{};  // a switch of each part that has no cable to the part with most hosts
    std::vector<CableId> looped_cables{};

    std::size_t slow_as_expected = 0;
};

// Against the inferred shape.
Inspection inspect(const Fabric& fabric);
// Against an earlier capture or a plan. Throws as compare_with_expected() does.
Inspection inspect(const Fabric& fabric, std::string expected_source, const Fabric& expected);
// The same, with what an inspection against the inferred shape has seen already.
Inspection inspect(const Fabric& fabric, const Observation& seen, std::string expected_source,
                   const Fabric& expected);

}  // namespace ibweave::cabling
