// Some files list only the switches. Their hosts are known from what the switches' ports lead to.
#pragma once

#include "formats/topology/plan_builder.h"

namespace ibweave {

// The far end of a half cable, as its near end describes it.
struct FarEnd {
    CableEnd near{};
    Number guid{};
    std::uint64_t lid = 0;
    std::string port{};  // a number or a label
    std::string description{};
};

// Adds an adapter for each far end that the file does not describe, and returns how many. One that looks like
// a switch is left for PlanBuilder::finish to miss, since that is how truncation shows.
std::size_t add_adapters_at_far_ends(const std::vector<FarEnd>& ends, PlanBuilder& builder);

// An adapter's label ends in its port number, as in B24D0F0/0/0/1. Failing that, it is port 1.
Port adapter_port_labelled(std::string_view label);

// Whether the GUID stands in for one that the file did not give.
bool is_made_up(Guid guid);

}  // namespace ibweave
