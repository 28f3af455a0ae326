// The tables in use, seen from the fabric as it is now.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fabric/fabric_match.h"
#include "routing/trees/routes.h"

namespace ibweave {

struct PreviousRoutes {
    const Fabric& fabric;
    const ForwardingTables& tables;
    const TurnRule* rule = nullptr;  // that they were made under, if that is known
    // Otherwise their SL2VL tables tell the layer of each turn, in the indices of the present fabric.
    std::function<unsigned(Port in, ChannelId out)> layer_of{};
    // The next three are in those indices too. What the switches hold, if `tables` do not tell.
    const ForwardingTables* installed = nullptr;
    std::vector<CableId> coming_up{};         // ascending
    std::vector<SwitchId> listening_again{};  // ascending; they were routed round
};

// The problem and the previous routes must outlive it.
class OldRoutes {
public:
    OldRoutes(const Problem& problem, const PreviousRoutes& previous);

    // In this fabric's indices. Entries may lead nowhere, and a new destination has none.
    const ForwardingTables& tables() const { return tables_; }
    bool is_of_unknown_origin() const { return previous_.rule == nullptr; }
    unsigned layer(Port in, ChannelId out) const {
        return previous_.layer_of ? previous_.layer_of(in, out) : 0;
    }
    // Management first, then each class of hosts.
    const std::vector<Destination>& destinations() const { return destinations_; }
    // No entry leads to it: it has just come, or has moved to another switch.
    bool is_new(const Destination& to) const { return is_new_[raw(to.lid)]; }

    std::size_t new_hosts() const { return new_hosts_; }

    // Also those that are healthy or fast again, or have the VLs of the rule again.
    const std::vector<Link>& gained_links() const { return gained_links_; }
    // How many entries arrive but break the rule, in a sample.
    std::size_t illegal_entries(const TurnRule& rule) const;
    // Whether the SL2VL tables in use, if they tell, put some turn on another layer than the rule does.
    bool has_other_layers(const TurnRule& rule) const;
    std::size_t sampled_entries() const { return destinations_.size() * problem_.graph.size() / stride(); }
    // Sets to kNoPort each entry of `tables` that does not arrive or, given a rule, breaks it.
    void clear_unsound(ForwardingTables& tables, const TurnRule* rule) const;

private:
    std::size_t stride() const;
    bool leads_to(const Destination& to) const;
    std::vector<Link> find_gained_links() const;

    const Problem& problem_;
    const PreviousRoutes& previous_;
    FabricMatch was_;
    ForwardingTables tables_;
    std::vector<Destination> destinations_;
    std::vector<bool> is_new_;  // by LID
    std::size_t new_hosts_ = 0;
    std::vector<Link> gained_links_;
};

}  // namespace ibweave
