#include "design/appraisal.h"

#include <algorithm>
#include <tuple>

#include "analysis/metrics/permutations.h"
#include "failures/ranking.h"
#include "generators/generate.h"

namespace ibweave::design {
namespace {

double all_to_all_at(double peak_load, std::size_t hosts) {
    return std::min(1.0, static_cast<double>(hosts - 1) / std::max(1.0, peak_load));
}

// The switch and the cable whose loss raises the bound most are rerouted.
void find_worst_losses(const failures::Rerouter& rerouter, Design& design) {
    const std::vector<failures::Twins> ranked = failures::rank_losses(rerouter, 0);
    design.hosts_cut_off = ranked.front().hosts_cut_off;
    for (const bool is_switch : {false, true}) {
        const auto worst = std::ranges::find_if(ranked, [&](const failures::Twins& group) {
            return group.hosts_cut_off == 0 && group.worst().loss.is_switch() == is_switch;
        });
        if (worst == ranked.end()) continue;
        const failures::Aftermath after = rerouter.soon_after(worst->worst().loss, 1);
        const double left = after.refusal.empty() ? all_to_all_at(after.peak.pairs, design.host_ports) : 0;
        if (left >= design.all_to_all_after_loss.value_or(HUGE_VAL)) continue;
        design.all_to_all_after_loss = left;
        design.is_loss_a_switch = is_switch;
    }
}

Design routed(const Outline& outline, const Engine& engine, Request request) {
    const Fabric fabric(generate(outline.spec));
    request.options.threads = 1;
    request.progress = {};
    const failures::Rerouter rerouter(fabric, {engine}, request);
    Metrics metrics;
    analysis::measure_permutations(fabric, rerouter.intact().routing.tables, 1, metrics);
    Design design{outline, fabric.hosts().size(),
                  all_to_all_at(rerouter.intact_peak().pairs, fabric.hosts().size()),
                  metrics.bisection_bandwidth};
    find_worst_losses(rerouter, design);
    return design;
}

void rank_by_cost(std::vector<Design>& designs) {
    const auto cost_of = [](const Design& design) {
        return design.cost ? std::pair(*design.cost, std::size_t{0})
                           : std::pair(static_cast<double>(design.switches), design.cables);
    };
    std::ranges::stable_sort(
        designs, {}, [&](const Design& design) { return std::pair(cost_of(design), -design.all_to_all); });
    const Design* best = nullptr;
    for (Design& design : designs) {
        design.is_unbeaten = best == nullptr || design.all_to_all > best->all_to_all ||
                             (design.all_to_all == best->all_to_all && cost_of(design) == cost_of(*best));
        if (design.is_unbeaten) best = &design;
    }
}

}  // namespace

Shortlist appraise(const Brief& brief, const std::optional<Prices>& prices, const Engine& engine,
                   const Request& request) {
    const std::vector<Outline> outlines = outlines_for(brief);
    std::vector<Design> designs(outlines.size());
    std::vector<std::string> refusals(outlines.size());
    // The last families take longest.
    parallel_for(outlines.size(), request.options.threads, [&](std::size_t turn, unsigned) {
        const std::size_t i = outlines.size() - 1 - turn;
        request.progress.note(fmt::format("routing design {} of {}", turn + 1, outlines.size()));
        try {
            designs[i] = routed(outlines[i], engine, request);
        } catch (const Error& reason) {
            refusals[i] = fmt::format("{} is left out: {}", outlines[i].spec, reason.what());
        }
    });
    std::erase(refusals, "");
    std::erase_if(designs, [](const Design& design) { return design.spec.empty(); });
    for (Design& design : designs) {
        if (prices)
            design.cost = prices->per_switch * static_cast<double>(design.switches) +
                          prices->per_cable * static_cast<double>(design.cables) +
                          prices->per_host * brief.hosts;
    }
    rank_by_cost(designs);
    return {std::move(designs), std::move(refusals)};
}

}  // namespace ibweave::design
