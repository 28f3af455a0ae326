// The account of a fabric, with the figures and origins that the report and the exports add.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/metrics/demand_figures.h"
#include "analysis/metrics/metrics.h"
#include "findings/account.h"

namespace ibweave::report {

using cabling::Expectation;
using cabling::Gap;
using cabling::GapEnd;

// Loads are coloured against the lower bound on the peak, so a well balanced fabric has no warm colour.
struct LoadBand {
    double up_to;  // times the bound
    const char* colour;
    const char* name;
};

inline constexpr std::array<LoadBand, 6> kLoadBands{{{0, "#a8b0b9", "idle"},
                                                     {0.5, "#86bde6", "up to 0.5"},
                                                     {1.1, "#2b6cb0", "up to 1.1"},
                                                     {1.5, "#e0a800", "up to 1.5"},
                                                     {2, "#ee6c12", "up to 2"},
                                                     {1e300, "#c1121f", "above 2"}}};
// Bands from here on are worse than need be.
inline constexpr std::size_t kFirstWarmBand = 3;

inline constexpr const char* kLoopColour = "#6f1ab6";

struct Routing {
    Metrics metrics;
    DemandFigures demand;
    // By channel: host pairs, scaled up on a link that is slower than the fastest.
    std::vector<double> weighted_load;
    double fastest_gbps = 0;  // between switches

    bool is_spread = false;  // by adaptive routing

    double times_bound(double load) const;
    std::size_t band(double load) const;
    // The highest weighted load on those cables, in either direction.
    double peak_of(const Fabric& fabric, const std::vector<ChannelId>& cables) const;
};

struct Survey : Account {
    using Account::Account;

    // Each is false without tables.
    bool knows_routes() const { return routing && judgement->knows_every_route; }
    bool has_load() const { return knows_routes() && routing->metrics.busiest_by_speed != kNone; }
    // A lost packet loads no link, so tables that lose some look better than they are.
    bool has_true_loads() const { return verdict && verdict->hosts.lost_pairs == 0; }

    // Those that are surplus, swapped, moved or on the wrong rail, by the inferred shape.
    std::vector<CableId> misplaced_cables() const;
    std::vector<CableId> slow_cables() const;

    std::string source;              // the files that it came from
    std::optional<Routing> routing;  // none without tables
    std::vector<std::string>
        origins;  // a line on each file that was read, with its date; the caller adds them
};

// `tables` may be null. The fabric must outlive the result.
Survey survey_fabric(std::string source, const Fabric& fabric, const Tables* tables);

}  // namespace ibweave::report
