// Who can reach whom, and where the ports differ from what the subnet manager was told.
#pragma once

#include "fabric/finding.h"
#include "fabric/tables.h"

namespace ibweave {

struct PartitionReview {
    struct Members {
        PKey key{};
        std::string name{};                         // untrusted; empty without partitions.conf
        std::vector<EndpointId> full{}, limited{};  // hosts, in order of name
    };
    struct Difference {
        EndpointId host = kNone;
        std::string words;  // "is a limited member of 0x0010, not a full one"
    };

    // The tables must have partitions.
    PartitionReview(const Fabric& fabric, const Tables& tables);

    // "2 partitions; 112 of 240 host pairs may talk"
    std::string summary() const;
    Findings findings(const Fabric& fabric) const;

    std::vector<Members> partitions;
    std::uint64_t host_pairs = 0, pairs_that_may_talk = 0;  // ordered
    std::string rules_source;                               // empty without rules
    bool knows_ports = true;                                // if not, the rules stand for them
    std::vector<Difference> differences;
};

// "0x0010 \"tenant-a\""
std::string partition_words(const PartitionReview::Members& partition);
// "\"a\", \"b\", \"c\" and 5 more"
std::string member_words(const Fabric& fabric, const std::vector<EndpointId>& hosts, std::size_t most);

}  // namespace ibweave
