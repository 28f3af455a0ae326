#include "tools/cli/pairs/pairs_output.h"

#include <fmt/format.h>

#include "base/first_few.h"
#include "fabric/names.h"
#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

using pairs::TestableRoutes;

constexpr std::size_t kPairLinesListed = 20;
constexpr const char* kAdaptiveNote =
    "The switches route adaptively, so a test's way between them is not known. The tests still tell which "
    "adapters and host\n"
    "cables are slow. For the cables between switches, use `ibweave counters`.\n";

std::size_t test_count(const TestPlan& plan) {
    std::size_t count = 0;
    for (const TestRound& round : plan) count += round.size();
    return count;
}

std::size_t testable_cable_count(const TestableRoutes& routes) {
    std::size_t count = 0;
    for (CableId id{0}; id < routes.fabric().plan().cables.size(); ++id)
        count += !routes.testable_legs(id).empty();
    return count;
}

std::size_t untestable_link_count(const TestableRoutes& routes) {
    return switch_cable_count(routes.fabric()) -
           std::ranges::count_if(routes.fabric().channels(), [&](const Channel& each) {
               return each.joins_switches() && !routes.testable_legs(each.cable).empty();
           }) / 2;
}

// kNone for a cable between switches.
EndpointId adapter_on(const TestableRoutes& routes, CableId cable) {
    return routes.host_of(routes.testable_legs(cable).front());
}

std::string tested_part_name(const TestableRoutes& routes, CableId cable) {
    const Fabric& fabric = routes.fabric();
    const EndpointId host = adapter_on(routes, cable);
    if (host == kNone) return "the cable " + cable_name(fabric, cable);
    return fmt::format("the adapter {}, or its cable to {}", endpoint_name(fabric, host),
                       port_name(fabric, fabric.channel_to(fabric.endpoints()[host])));
}

bool is_one_way(const TestableRoutes& routes, const pairs::Suspect& suspect) {
    return suspect.legs.size() < routes.testable_legs(suspect.cable).size();
}

const Node& sender_on(const TestableRoutes& routes, pairs::Leg leg) {
    const Fabric& fabric = routes.fabric();
    return routes.leaves_a_host(leg) ? fabric.endpoint_node(routes.host_of(leg))
                                     : fabric.switch_node(fabric.channels()[ChannelId(leg)].from);
}

std::string suspect_words(const TestableRoutes& routes, const pairs::Suspect& suspect) {
    return fmt::format("{}: {}, at most {:.1f} of {:g} Gb/s{}", tested_part_name(routes, suspect.cable),
                       counted(suspect.slow_results, "slow result"), suspect.gbps,
                       routes.fabric().plan().cables[suspect.cable].rate.gbps(),
                       is_one_way(routes, suspect)
                           ? ", only from " + node_name(sender_on(routes, suspect.legs.front()))
                           : "");
}

std::string fault_words(const TestableRoutes& routes, const pairs::Fault& fault) {
    const auto words = [&](const pairs::Suspect& suspect) { return suspect_words(routes, suspect); };
    if (fault.suspects.size() == 1)
        return (fault.is_certain ? "" : "perhaps ") + words(fault.suspects.front());
    return fmt::format("one of these, which {} apart:\n    {}",
                       fault.is_inseparable ? "no route tells" : "the results do not tell",
                       first_few(fault.suspects, kPairLinesListed, words, {"\n    ", "\n    "}));
}

std::string pairs_headline(const pairs::Diagnosis& found) {
    const std::size_t open = std::ranges::count(found.faults, false, &pairs::Fault::is_certain);
    if (found.grading.is_slow_throughout())
        return fmt::format(
            "ALL SLOW: even good results get only {} of their routes' rate. Check the hosts' buses, the size "
            "of the messages, and that the results are in Gbit/s.",
            percent_text(found.grading.usual_share));
    if (!found.faults.empty())
        return fmt::format("SUSPECTS: {} found{}.", counted(found.faults.size(), "fault"),
                           open > 0 ? fmt::format("; the results cannot tell for certain where {} of them {}",
                                                  open, open == 1 ? "is" : "are")
                                    : "");
    if (!found.unexplained.empty())
        return "CANNOT TELL: some results are slow, and too few others cross their routes.";
    if (!found.unproven.empty())
        return fmt::format("NO SUSPECT so far, but the results cannot tell of {}.",
                           counted(found.unproven.size(), "cable"));
    return "NO SUSPECT: every adapter and cable that the tests can reach has a fast result in each "
           "direction.";
}

template <class Item, class Words>
std::string listed_under(const std::string& title, const std::vector<Item>& items, const Words& words) {
    return items.empty() ? ""
                         : fmt::format("\n{}:\n  {}\n", title,
                                       first_few(items, kPairLinesListed, words, {"\n  ", "\n  "}));
}

nlohmann::ordered_json tests_json(const Fabric& fabric, const TestPlan& plan) {
    auto all = nlohmann::ordered_json::array();
    for (std::size_t round = 0; round < plan.size(); ++round) {
        for (const PairTest test : plan[round])
            all.push_back({{"round", round + 1},
                           {"source", endpoint_json(fabric, test.source)},
                           {"destination", endpoint_json(fabric, test.destination)}});
    }
    return all;
}

nlohmann::ordered_json tested_part_json(const TestableRoutes& routes, CableId cable) {
    const EndpointId host = adapter_on(routes, cable);
    nlohmann::ordered_json json{{"kind", host == kNone ? "cable" : "adapter"}};
    json.update(cable_json(routes.fabric().plan(), cable));
    if (host != kNone) json["adapter"] = endpoint_json(routes.fabric(), host);
    return json;
}

}  // namespace

std::string test_plan_words(const TestPlan& plan) {
    return fmt::format("{} in {}", counted(test_count(plan), "test"), counted(plan.size(), "round"));
}

std::string test_plan_summary(const TestableRoutes& routes, const TestPlan& plan) {
    std::string text = fmt::format("{} among {}. They cross {}, the hosts' own included.\n",
                                   test_plan_words(plan), counted(routes.hosts().size(), "adapter"),
                                   counted(testable_cable_count(routes), "cable"));
    if (routes.is_adaptive()) return text + kAdaptiveNote;
    if (const std::size_t unused = untestable_link_count(routes); unused > 0)
        text += fmt::format("No route between these hosts takes {} between switches.\n",
                            counted(unused, "other cable"));
    return text + listed_under("No route tells these apart", pairs::inseparable_cables(routes),
                               [&](const std::vector<CableId>& group) {
                                   return first_few(group, kPairLinesListed,
                                                    [&](CableId id) { return tested_part_name(routes, id); },
                                                    {"\n    and ", "\n    "});
                               });
}

nlohmann::ordered_json test_plan_json(const TestableRoutes& routes, const TestPlan& plan) {
    return {{"round_count", plan.size()},
            {"test_count", test_count(plan)},
            {"host_count", routes.hosts().size()},
            {"tested_cable_count", testable_cable_count(routes)},
            {"untested_cable_count", untestable_link_count(routes)},
            {"adaptive", routes.is_adaptive()},
            {"inseparable", json_of_each(pairs::inseparable_cables(routes),
                                         [&](const std::vector<CableId>& group) {
                                             return json_of_each(group, [&](CableId id) {
                                                 return tested_part_json(routes, id);
                                             });
                                         })},
            {"tests", tests_json(routes.fabric(), plan)}};
}

std::string suspects_text(const TestableRoutes& routes, const pairs::Diagnosis& found) {
    const Fabric& fabric = routes.fabric();
    const pairs::Grading& grading = found.grading;
    std::string text = pairs_headline(found) + "\n\n";
    text += labelled_row(
        "Results",
        fmt::format("{}; {} slow", counted(grading.results.size(), "pair"),
                    count_text(std::ranges::count(grading.results, true, &pairs::GradedResult::is_slow))));
    text += labelled_row("A good result", fmt::format("{:.0f}% of its route's rate; below {:.0f}% is slow",
                                                      100 * grading.usual_share,
                                                      100 * grading.usual_share * (1 - grading.margin)));
    if (const std::string slow = slow_cable_words(fabric); !slow.empty())
        text += labelled_row("Allowed for", slow);
    const auto result_words = [&](std::size_t number) {
        const pairs::GradedResult& result = grading.results[number];
        return fmt::format("{} to {}: {:.1f} of {:g} Gb/s", endpoint_name(fabric, result.test.source),
                           endpoint_name(fabric, result.test.destination), result.gbps, result.route_gbps);
    };
    text += listed_under("Suspects", found.faults,
                         [&](const pairs::Fault& fault) { return fault_words(routes, fault); });
    text += listed_under("Slow, and no suspect explains it", found.unexplained, result_words);
    text += listed_under("Slow, although other results clear its whole route", found.outliers, result_words);
    text += listed_under("Without a fast result in each direction", found.unproven,
                         [&](CableId id) { return tested_part_name(routes, id); });
    return routes.is_adaptive() ? text + '\n' + kAdaptiveNote : text;
}

nlohmann::ordered_json suspects_json(const TestableRoutes& routes, const pairs::Diagnosis& found) {
    const pairs::Grading& grading = found.grading;
    Json suspects = Json::array();
    for (std::size_t number = 0; number < found.faults.size(); ++number) {
        for (const pairs::Suspect& each : found.faults[number].suspects) {
            suspects.emplace_back(tested_part_json(routes, each.cable))
                .update(
                    {{"fault", number + 1},
                     {"certain", found.faults[number].is_certain},
                     {"only_from",
                      is_one_way(routes, each) ? node_json(sender_on(routes, each.legs.front())) : Json()},
                     {"slow_result_count", each.slow_results},
                     {"gbps", each.gbps}});
        }
    }
    const auto result_json = [&](std::size_t number) {
        const pairs::GradedResult& result = grading.results[number];
        return Json{{"source", endpoint_json(routes.fabric(), result.test.source)},
                    {"destination", endpoint_json(routes.fabric(), result.test.destination)},
                    {"gbps", result.gbps},
                    {"route_gbps", result.route_gbps}};
    };
    return {
        {"headline", pairs_headline(found)},
        {"result_count", grading.results.size()},
        {"slow_result_count", std::ranges::count(grading.results, true, &pairs::GradedResult::is_slow)},
        {"usual_share", grading.usual_share},
        {"slow_below_share", grading.usual_share * (1 - grading.margin)},
        {"all_slow", grading.is_slow_throughout()},
        {"adaptive", routes.is_adaptive()},
        {"suspects", suspects},
        {"unexplained", json_of_each(found.unexplained, result_json)},
        {"outliers", json_of_each(found.outliers, result_json)},
        {"unproven", json_of_each(found.unproven, [&](CableId id) { return tested_part_json(routes, id); })},
        {"next_tests", tests_json(routes.fabric(), found.retests)}};
}

}  // namespace ibweave
