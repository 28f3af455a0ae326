#include "tests/e2e/switches.h"

#include <sstream>

#include "tests/update/mixes.h"

namespace ibweave {
namespace {

constexpr unsigned kMixesPerStage = 20;

}  // namespace

UpdatePlan Switches::stages(Stage::Kind kind) {
    std::string text = sm_.folder().read("blocks.txt", read_);
    text.erase(text.rfind('\n') + 1);
    read_ += text.size();
    std::istringstream lines(text);
    before_ = held_;
    had_layers.clear();
    UpdatePlan plan;
    std::uint64_t batch = 0, last_batch = 0, guid = 0;
    for (unsigned layers = 0, block = 0; lines >> batch >> layers >> guid >> block;) {
        const SwitchId at = whole_.find_switch(static_cast<Guid>(guid));
        for (unsigned i = 0, port = 0; i < kLidsPerBlock && lines >> port; ++i) {
            const EntryWrite write{static_cast<Lid>(block * kLidsPerBlock + i), static_cast<Port>(port), at};
            // Above the top there are only the marks of drained ports.
            if (write.lid > whole_.top_lid() || held_.unicast.port(at, write.lid) == write.port) continue;
            if (std::exchange(last_batch, batch) != batch) {
                plan.stages.push_back({kind});
                had_layers.push_back(layers != 0);
            }
            plan.stages.back().writes.push_back(write);
            held_.unicast.set(at, write.lid, write.port);
        }
    }
    return plan;
}

testing::AssertionResult Switches::were_safe(const UpdatePlan& plan, const std::vector<CableId>& out) {
    const Fabric fabric(without(whole_.plan(), {}, out));
    return mixes_are_safe({fabric, before_, held_}, plan, kMixesPerStage, random_);
}

testing::AssertionResult Switches::darkened_no_pair(const UpdatePlan& plan, const std::vector<CableId>& out) {
    const Fabric fabric(without(whole_.plan(), {}, out));
    const Transition transition{fabric, before_, held_};
    Tables held = before_;
    for (const Stage& stage : plan.stages) {
        const std::uint64_t lost = verify(fabric, held, 1).hosts.lost_pairs;
        for (unsigned draw = 0; draw < kMixesPerStage; ++draw) {
            Tables mix = held;
            apply_some(transition, stage, draw == 0, random_, mix);
            if (const std::uint64_t now = verify(fabric, mix, 1).hosts.lost_pairs; now > lost)
                return testing::AssertionFailure() << now - lost << " pairs went dark";
        }
        apply_some(transition, stage, true, random_, held);
    }
    return testing::AssertionSuccess();
}

}  // namespace ibweave
