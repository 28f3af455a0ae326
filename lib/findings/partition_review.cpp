#include "findings/partition_review.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/first_few.h"
#include "base/printable.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

const char* membership_word(Membership membership) {
    return membership == Membership::Full ? "full" : "limited";
}

std::string difference_words(const Memberships& held, const Memberships& wanted) {
    std::vector<std::string> parts;
    for (const auto& [key, membership] : wanted) {
        const auto found = held.find(key);
        if (found == held.end()) {
            parts.push_back(fmt::format("is no member of {}, and should be a {} one", pkey_text(key),
                                        membership_word(membership)));
        } else if (found->second != membership) {
            parts.push_back(fmt::format("is a {} member of {}, not a {} one", membership_word(found->second),
                                        pkey_text(key), membership_word(membership)));
        }
    }
    for (const auto& [key, membership] : held) {
        if (!wanted.contains(key))
            parts.push_back(fmt::format("is a {} member of {}, and should be none",
                                        membership_word(membership), pkey_text(key)));
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<PartitionReview::Difference> differences_of(const std::vector<EndpointId>& hosts,
                                                        const Partitions& held, const PartitionRules& rules) {
    std::vector<PartitionReview::Difference> differences;
    std::vector<EndpointId> as_manager;
    for (const EndpointId host : hosts) {
        Memberships wanted = rules.partitions.of[host];
        if (held.of[host].empty() || held.of[host] == wanted) continue;
        differences.push_back({host, difference_words(held.of[host], wanted)});
        for (const auto& [key, membership] : rules.of_manager)
            wanted[key] = std::max(wanted[key], membership);
        if (held.of[host] == wanted) as_manager.push_back(host);
    }
    // Only one port runs the manager. Where several could, each is worth a look.
    if (as_manager.size() == 1)
        std::erase_if(differences,
                      [&](const PartitionReview::Difference& each) { return each.host == as_manager[0]; });
    return differences;
}

}  // namespace

PartitionReview::PartitionReview(const Fabric& fabric, const Tables& tables) {
    const Partitions& held = *tables.partitions;
    std::vector<EndpointId> hosts = fabric.hosts();
    std::ranges::stable_sort(hosts, in_name_order,
                             [&](EndpointId id) { return fabric.endpoint_node(id).description; });
    std::map<PKey, Members> by_key;
    std::map<Memberships, std::uint64_t> alike;
    for (const EndpointId host : hosts) {
        ++alike[held.of[host]];
        for (const auto& [key, membership] : held.of[host]) {
            Members& members = by_key.try_emplace(key, Members{key}).first->second;
            (membership == Membership::Full ? members.full : members.limited).push_back(host);
        }
    }
    for (const auto& [own, count] : alike) {
        for (const auto& [other, other_count] : alike) {
            const std::uint64_t pairs = count * (other_count - (&own == &other ? 1 : 0));
            host_pairs += pairs;
            if (may_talk(own, other)) pairs_that_may_talk += pairs;
        }
    }
    if (const PartitionRules* rules = tables.partition_rules.get()) {
        rules_source = rules->source;
        knows_ports = &held != &rules->partitions;
        differences = differences_of(hosts, held, *rules);
        for (const auto& [key, name] : rules->partitions.names) {
            if (by_key.contains(key)) by_key[key].name = name;
        }
    }
    for (auto& [key, members] : by_key) partitions.push_back(std::move(members));
}

std::string PartitionReview::summary() const {
    std::string words =
        fmt::format("{}; {} may talk", counted(partitions.size(), "partition"),
                    pairs_that_may_talk == host_pairs
                        ? "all hosts"
                        : count_text(pairs_that_may_talk) + " of " + counted(host_pairs, "host pair"));
    if (rules_source.empty() || !differences.empty()) return words;
    return words + (knows_ports ? "; the ports match " : "; the ports were not read, so this is by ") +
           rules_source;
}

Findings PartitionReview::findings(const Fabric& fabric) const {
    Findings all;
    add_finding(all, Topic::Partitions, FindingKind::PkeyDifferences, differences,
                "port differs from " + rules_source, "ports differ from " + rules_source,
                [&](const Difference& each) { return endpoint_name(fabric, each.host) + " " + each.words; });
    return all;
}

std::string partition_words(const PartitionReview::Members& partition) {
    return pkey_text(partition.key) +
           (partition.name.empty() ? "" : fmt::format(" \"{}\"", printable(partition.name)));
}

std::string member_words(const Fabric& fabric, const std::vector<EndpointId>& hosts, std::size_t most) {
    return first_few(hosts, most, [&](EndpointId host) {
        return fmt::format("\"{}\"", printable(fabric.endpoint_node(host).description));
    });
}

}  // namespace ibweave
