// Follows what the switches hold, from the watcher's list of the blocks that they acknowledge.
#pragma once

#include <random>

#include "pipeline/update.h"
#include "tests/e2e/support/subnet.h"

namespace ibweave {

class Switches {
public:
    // `held` is what they held when the list began, which is after opensm's first sweep.
    Switches(Opensm& sm, Fabric whole, ForwardingTables held)
        : sm_(sm), whole_(std::move(whole)), held_{std::move(held)} {}
    Switches(Opensm& sm, const RecordedSweep& first) : Switches(sm, first.fabric, first.tables.unicast) {}

    // Since the last call. Batches that change nothing are left out.
    UpdatePlan stages(Stage::Kind kind = Stage::Kind::Move);

    // These two are for the last stages(), on the fabric less those cables.
    testing::AssertionResult were_safe(const UpdatePlan& plan, const std::vector<CableId>& out);
    // It leaves credit loops aside, so it also serves routes on several VLs.
    testing::AssertionResult darkened_no_pair(const UpdatePlan& plan, const std::vector<CableId>& out);

    const ForwardingTables& held() const { return held_.unicast; }
    std::vector<bool> had_layers;  // by stage: whether SL 0 was on another VL than 0 anywhere

private:
    Opensm& sm_;
    Fabric whole_;
    Tables before_, held_;
    std::size_t read_ = 0;
    std::mt19937 random_;
};

}  // namespace ibweave
