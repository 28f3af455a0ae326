#include "engines/outside_engine.h"

#include <algorithm>

#include "engines/general_strategies.h"
#include "engines/registry.h"
#include "fabric/names.h"
#include "routing/rules/completed_rule.h"
#include "routing/rules/switch_orders.h"
#include "topology/faults/recognise.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

v1::SwitchGraph public_graph(const SwitchGraph& graph) {
    const Fabric& fabric = graph.fabric();
    v1::SwitchGraph shown;
    for (SwitchId at{0}; at < graph.size(); ++at)
        shown.switches.push_back(
            {raw(fabric.switches()[at].guid), graph.hosts(at), fabric.switch_node(at).description});
    for (const Link& link : graph.all_links())
        shown.links.push_back({graph.origin(link), link.to, raw(link.port)});
    return shown;
}

std::vector<v1::TurnRule> ask_for_rules(const v1::Engine& engine, const SwitchGraph& cabled) {
    std::vector<v1::TurnRule> rules;
    try {
        rules = engine.propose(public_graph(cabled));
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& reason) {
        throw Mismatch("{}", printable(reason.what()));
    } catch (...) {
        throw Mismatch("it threw what is no std::exception");
    }
    if (rules.empty()) throw Mismatch("it proposes no turn rule");
    for (const v1::TurnRule& rule : rules) {
        if (rule.ranks.size() != cabled.link_count())
            throw Mismatch("its rule \"{}\" has {} ranks for {} links", printable(rule.name),
                           rule.ranks.size(), cabled.link_count());
    }
    return rules;
}

// On the links that may be used.
TurnRule ranked_rule(const Survey& survey, const std::vector<std::int64_t>& given) {
    const SwitchGraph& usable = survey.problem.graph;
    const std::vector<Rank> ranks = ranks_by(given);
    TurnRule rule(usable, 1);
    for (std::size_t i = 0; i < given.size(); ++i) {
        const ChannelId channel = survey.cabled.all_links()[i].channel;
        if (usable.target(channel) != kNone) rule.set(channel, 0, 0, kClosed + 1 + ranks[i]);
    }
    return rule;
}

// A tree for multicast is likeliest to grow from a switch at which every turn is legal.
std::vector<SwitchId> likeliest_hubs(const SwitchGraph& graph, const TurnRule& rule) {
    constexpr std::size_t kMostHubs = 16;
    std::vector<std::tuple<std::size_t, Rank, SwitchId>> ranked;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        std::size_t forbidden = 0;
        Rank last_in = kClosed;
        for (const Link& in : graph.links(at)) {
            last_in = std::max(last_in, rule.rank(in.reverse, 0));
            for (const Link& out : graph.links(at))
                forbidden += out.to != in.to && rule.rank(out.channel, 0) <= rule.rank(in.reverse, 0);
        }
        // With one neighbour there is no turn to tell by.
        ranked.emplace_back(graph.neighbours(at).size() > 1 ? forbidden : SIZE_MAX, last_in, at);
    }
    std::ranges::sort(ranked);
    std::vector<SwitchId> hubs(std::min(kMostHubs, ranked.size()));
    for (std::size_t i = 0; i < hubs.size(); ++i) hubs[i] = std::get<SwitchId>(ranked[i]);
    return hubs;
}

// Sets the order in which it grows.
bool finds_multicast_tree(const SwitchGraph& graph, const std::vector<SwitchId>& hubs, TurnRule& rule) {
    return std::ranges::any_of(hubs, [&](SwitchId hub) {
        rule.growth_order = adjacency_order(graph, hub);
        return has_a_multicast_tree(graph, rule);
    });
}

Proposal propose_outside(const v1::Engine& engine, const Survey& survey) {
    const SwitchGraph& graph = survey.problem.graph;
    Proposal proposal{shape_of(recognise(survey.cabled, survey.likeliest))};
    for (const v1::TurnRule& given : ask_for_rules(engine, survey.cabled)) {
        std::string name = printable(given.name);
        TurnRule rule = ranked_rule(survey, given.ranks);
        if (const std::vector<SwitchId> hubs = likeliest_hubs(graph, rule);
            !finds_multicast_tree(graph, hubs, rule)) {
            rule.growth_order = adjacency_order(graph, hubs.front());
            rule = completed(graph, rule);
            name += ", completed";
        }
        add_strategies(proposal.strategies, survey.problem, name, [rule] { return rule; },
                       {Paths::Minimal, Paths::Detours});
    }
    return proposal;
}

}  // namespace

Engine outside_engine(const v1::Engine& given) {
    constexpr std::size_t kLongestName = 32;
    const std::string_view name = given.name != nullptr ? given.name : "";
    if (name.empty() || name.size() > kLongestName ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string_view::npos)
        throw Error("\"{}\" is no name for an engine; use up to {} lower-case letters, digits, _ and -",
                    printable(name), kLongestName);
    if (std::ranges::count(engines(), name, &Engine::name) > 0)
        throw Error("there is an engine \"{}\" already; choose another name", name);
    if (given.propose == nullptr)
        throw Error("the engine \"{}\" has no function; give it one that proposes rules", name);
    return {name, "one that this engine routes",
            [given](const Survey& survey) { return propose_outside(given, survey); }};
}

}  // namespace ibweave
