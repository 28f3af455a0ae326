#include "tools/cli/common/findings_output.h"

#include "fabric/names.h"
#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

struct TopicNames {
    const char* key;
    const char* command;
};
// In the order of Topic.
constexpr std::array<TopicNames, 6> kTopics{{{"routes", "verify"},
                                             {"partitions", "verify"},
                                             {"cabling", "cabling"},
                                             {"counters", "counters"},
                                             {"jobs", "jobs"},
                                             {"change", "diff"}}};

}  // namespace

std::string finding_text(const Finding& finding, bool detail, std::string_view for_more) {
    const std::size_t most_faults = detail ? SIZE_MAX : 10, most_lines = detail ? SIZE_MAX : 5;
    std::string text = fmt::format("\n{}:\n", finding.title);
    const auto add_rest = [&](std::string_view indent, std::size_t count, std::size_t most) {
        if (count > most)
            text += fmt::format("{}and {} more; {} lists all\n", indent, count_text(count - most), for_more);
    };
    for (const Finding::Lines& lines :
         std::span(finding.faults).first(std::min(finding.faults.size(), most_faults))) {
        for (std::size_t line = 0; line < std::min(lines.size(), most_lines); ++line)
            text += fmt::format("  {} {}\n", line == 0 ? '-' : ' ', lines[line]);
        add_rest("    ", lines.size(), most_lines);
    }
    add_rest("  ", finding.faults.size(), most_faults);
    return text;
}

std::string also_found_text(const Findings& findings, std::initializer_list<Topic> shown,
                            std::string_view heading) {
    std::vector<std::string> parts;
    for (const Finding& finding : findings) {
        if (std::ranges::count(shown, finding.topic) == 0)
            parts.push_back(
                fmt::format("  {}; see `ibweave {}`\n", finding.title, kTopics[raw(finding.topic)].command));
    }
    return parts.empty() ? "" : fmt::format("\n{}:\n{}", heading, fmt::join(parts, ""));
}

nlohmann::ordered_json findings_json(const Findings& findings) {
    return json_of_each(findings, [](const Finding& finding) {
        const auto in_one_line = [](const Finding::Lines& lines) {
            return fmt::to_string(fmt::join(lines, "; "));
        };
        return nlohmann::ordered_json{{"topic", kTopics[raw(finding.topic)].key},
                                      {"kind", key_of(finding.kind)},
                                      {"count", finding.count},
                                      {"title", finding.title},
                                      {"faults", json_of_each(finding.faults, in_one_line)}};
    });
}

std::string partitions_text(const Fabric& fabric, const PartitionReview& review) {
    constexpr std::size_t kPartitionsListed = 20, kMembersNamed = 4;
    std::string text = fmt::format("\nPartitions: {}.\n", review.summary());
    if (review.pairs_that_may_talk == review.host_pairs && review.partitions.size() == 1) return text;
    text += "A full member reaches every member, and a limited one only the full ones.\n";
    for (const PartitionReview::Members& each :
         std::span(review.partitions).first(std::min(kPartitionsListed, review.partitions.size()))) {
        text += fmt::format("  {}\n", partition_words(each));
        for (const auto& [kind, hosts] :
             {std::pair("full", &each.full), std::pair("limited", &each.limited)}) {
            if (!hosts->empty())
                text += fmt::format("    {} {}: {}\n", count_text(hosts->size()), kind,
                                    member_words(fabric, *hosts, kMembersNamed));
        }
    }
    if (review.partitions.size() <= kPartitionsListed) return text;
    return text +
           fmt::format("  and {} more; --json lists all\n", review.partitions.size() - kPartitionsListed);
}

nlohmann::ordered_json partitions_json(const Fabric& fabric, const PartitionReview& review) {
    const auto guid = [&](EndpointId host) { return guid_text(fabric.endpoints()[host].guid); };
    const auto members = [&](const PartitionReview::Members& each) {
        return nlohmann::ordered_json{{"pkey", pkey_text(each.key)},
                                      {"name", each.name},
                                      {"full", json_of_each(each.full, guid)},
                                      {"limited", json_of_each(each.limited, guid)}};
    };
    const auto difference = [&](const PartitionReview::Difference& each) {
        nlohmann::ordered_json json = endpoint_json(fabric, each.host);
        json["difference"] = each.words;
        return json;
    };
    return {{"host_pairs", review.host_pairs},
            {"pairs_that_may_talk", review.pairs_that_may_talk},
            {"from_ports", review.knows_ports},
            {"members", json_of_each(review.partitions, members)},
            {"differences", json_of_each(review.differences, difference)}};
}

}  // namespace ibweave
