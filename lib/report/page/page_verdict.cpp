// The card at the top of the report: the verdict, with a link to each finding.
#include "analysis/metrics/load_bound.h"
#include "base/counts.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {
namespace {

std::string_view card_class(const Survey& survey, bool has_findings) {
    if (survey.judgement && survey.judgement->grade == Judgement::Grade::Unverified) return "caution";
    if (survey.judgement && !survey.judgement->serves_hosts()) return "unsafe";
    if (has_findings) return "caution";
    return survey.judgement && survey.judgement->grade == Judgement::Grade::Safe ? "safe" : "neutral";
}

std::string busiest_link_finding(const Side& side) {
    const Fabric& fabric = *side.survey.fabric;
    const Routing& routing = *side.survey.routing;
    if (const DemandFigures& demand = routing.demand; !demand.bottlenecks.empty())
        return fmt::format(
            "A bottleneck sets the load of the {}: {}. Among the other {}, the peak load is {}.",
            cable_link(side, fabric.channels()[routing.metrics.busiest_by_speed].cable, "busiest link"),
            escaped(demand.bottlenecks.front()), counted(demand.rest_host_count, "host"),
            against_bound_words(demand.rest_peak_load, demand.rest_load_bound));
    const std::string excess = fmt::format("{:.2f}", routing.times_bound(routing.metrics.peak_load_by_speed));
    return fmt::format(
        "The {} carries {}.",
        cable_link(side, fabric.channels()[routing.metrics.busiest_by_speed].cable, "busiest link"),
        excess == "1.00" && !routing.is_spread ? "the least that any tables could give it"
                                               : excess + " times the lower bound");
}

void add_routing_findings(const Side& side, std::vector<std::string>& findings) {
    const Verdict& verdict = *side.survey.verdict;
    const std::string loop = link_to(side.anchor("loops"), "credit loop");
    if (!verdict.hosts.credit_loop.empty()) {
        findings.push_back(
            fmt::format("The {} runs over {}.", loop, counted(verdict.hosts.credit_loop.size(), "link")));
    } else if (!verdict.management.credit_loop.empty()) {
        findings.push_back(fmt::format("The {} with management traffic runs over {}.", loop,
                                       counted(verdict.management.credit_loop.size(), "link")));
    }
    if (verdict.hosts.problems.empty() && verdict.management.problems.empty()) return;
    findings.push_back(link_to(side.anchor("lost"), "Where packets are lost") +
                       (side.survey.has_true_loads() ? "." : ". Loads count only those that arrive."));
}

}  // namespace

std::string verdict_card(const Side& side, bool with_cabling) {
    const Survey& survey = side.survey;
    const std::vector<std::string> verdict = verdict_lines(survey);
    std::string unchecked;
    for (std::size_t line = 1; line < verdict.size(); ++line)
        append(unchecked, R"(<p class="unchecked">{}</p>)", escaped(verdict[line]));

    std::vector<std::string> findings;
    if (survey.routing) add_routing_findings(side, findings);
    for (const Finding& finding : side.findings) {
        if (finding.topic == Topic::Routes || (finding.topic == Topic::Cabling && !with_cabling)) continue;
        findings.push_back(link_to(finding_anchor(side, finding), escaped(finding.title)) +
                           escaped(example_of(finding)) + ".");
    }
    if (survey.counters && !survey.counters->has_findings())
        findings.push_back(fmt::format("{}: {}.", link_to(side.anchor("counters"), "Counters"),
                                       survey.counters->headline()));
    if (survey.has_load() && survey.has_true_loads()) findings.push_back(busiest_link_finding(side));

    std::string about = escaped(outline_words(survey));
    for (const std::string& origin : survey.origins) about += "<br>" + escaped(origin);
    return fmt::format("<section class=\"verdict {}\">{}<strong>{}</strong>{}{}\n{}</section>\n",
                       card_class(survey, !side.findings.empty()), side.label, escaped(verdict.front()),
                       unchecked, bullet_list(findings), note_of(about));
}

}  // namespace ibweave::report
