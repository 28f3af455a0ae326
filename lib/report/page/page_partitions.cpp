// The report's section on who can reach whom.

#include "base/counts.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {

std::string partition_tables(const Side& side) {
    if (!side.survey.partitions) return "";
    const Fabric& fabric = *side.survey.fabric;
    const PartitionReview& review = *side.survey.partitions;
    std::string html =
        note_of(escaped(review.summary()) +
                ". Two hosts may talk if they share a partition, and one of them is a full member.");
    if (side.survey.has_load() && side.survey.routing->demand.tenant_count > 1) {
        const DemandFigures& demand = side.survey.routing->demand;
        html += note_of(fmt::format("Of the {} that tenants use, {} carry more than one tenant.",
                                    counted(demand.tenant_cable_count, "cable"),
                                    count_text(demand.shared_cable_count)));
    }
    for (const Finding& finding : side.findings) {
        if (finding.topic == Topic::Partitions) html += finding_section(side, finding);
    }
    const auto row_of = [&](const PartitionReview::Members& members) {
        constexpr std::size_t kMostNamed = 12;
        return Row{escaped(partition_words(members)), count_text(members.full.size()),
                   escaped(member_words(fabric, members.full, kMostNamed)),
                   count_text(members.limited.size()),
                   escaped(member_words(fabric, members.limited, kMostNamed))};
    };
    return html +
           html_table(
               {{"Partition"}, {"Full", Column::Kind::Number}, {""}, {"Limited", Column::Kind::Number}, {""}},
               rows_of(review.partitions, row_of));
}

}  // namespace ibweave::report
