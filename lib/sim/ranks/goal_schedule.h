#pragma once

#include "sim/ranks/goal_file.h"

namespace ibweave::sim {

// A step that can never end, and the reason in words.
struct StuckStep {
    const Goal::Operation* operation = nullptr;
    std::string reason;
};

// For one run. The goal must outlive it.
class GoalSchedule final : public Schedule {
public:
    explicit GoalSchedule(const Goal& goal);

    void begin(Steps& ready) override;
    void note_start(const Step& step, Steps& ready) override { release(step, true, ready); }
    void note_end(const Step& step, Steps& ready) override;
    double message_count() const override { return messages_; }
    double byte_count() const override { return bytes_; }

    // After the run: the causes, without the steps that only wait for them. Empty if all have ended.
    std::vector<StuckStep> stuck_steps() const;

private:
    void release(const Step& step, bool at_start, Steps& ready);

    const Goal& goal_;
    std::vector<std::uint32_t> unmet_;  // by step: its dependencies
    std::vector<bool> has_ended_;
    double messages_ = 0, bytes_ = 0;
};

}  // namespace ibweave::sim
