// The tests' end of support/tap.cpp.
#pragma once

#include "tests/e2e/support/subnet.h"
#include "tests/e2e/support/tapped_set.h"

namespace ibweave {

struct SentSet {
    std::chrono::steady_clock::time_point time;
    SwitchId to;
    std::uint32_t modifier;
    std::vector<std::uint8_t> data;
};

class Tap {
public:
    explicit Tap(const Fabric& fabric) : fabric_(fabric) {}

    // The same settings with the tap, and opensm on the fabric's first host.
    OpensmSettings on(OpensmSettings settings) const;

    // Once `may_pass` more Sets of the attribute have gone, opensm sends nothing until release().
    void hold(unsigned attribute, std::size_t may_pass = 0) const;
    bool is_holding() const { return exists(folder_.path() / kIsHoldingName); }
    // Throws Error after 20 seconds.
    void await_holding() const;
    void release() const;

    // Those for switches, whether they arrived or not.
    std::vector<SentSet> sets_of(unsigned attribute) const;
    void forget_sets() const { remove(folder_.path() / kTappedSetsName); }

private:
    // kNone for an adapter.
    SwitchId destination_of(const umad_smp& packet) const;

    const Fabric& fabric_;
    ScratchFolder folder_;
};

}  // namespace ibweave
