#include "sim/ranks/goal_schedule.h"

#include <fmt/format.h>

#include <algorithm>

namespace ibweave::sim {
namespace {

std::string what_it_lacks(const Step& step) {
    const auto any_or = [](std::string_view noun, std::uint32_t number) {
        return number == kAny ? fmt::format("any {}", noun) : fmt::format("{} {}", noun, number);
    };
    return fmt::format("waits for a {} {} with {}",
                       step.kind == Step::Kind::Send ? "receive at" : "message from",
                       any_or("rank", step.peer), any_or("tag", step.tag));
}

}  // namespace

GoalSchedule::GoalSchedule(const Goal& goal)
    : goal_(goal), unmet_(goal.operations.size()), has_ended_(unmet_.size()) {
    for (const Goal::Dependency& dependency : goal.dependencies) ++unmet_[dependency.then];
    for (const Goal::Operation& operation : goal.operations) {
        if (operation.step.kind != Step::Kind::Send) continue;
        ++messages_;
        bytes_ += operation.step.size;
    }
}

void GoalSchedule::begin(Steps& ready) {
    for (const Goal::Operation& operation : goal_.operations) {
        if (unmet_[operation.step.id] == 0) ready.push_back(operation.step);
    }
}

void GoalSchedule::note_end(const Step& step, Steps& ready) {
    has_ended_[step.id] = true;
    release(step, false, ready);
}

void GoalSchedule::release(const Step& step, bool at_start, Steps& ready) {
    for (auto each = std::ranges::lower_bound(goal_.dependencies, step.id, {}, &Goal::Dependency::first);
         each != goal_.dependencies.end() && each->first == step.id; ++each) {
        if (each->needs_only_start == at_start && --unmet_[each->then] == 0)
            ready.push_back(goal_.operations[each->then].step);
    }
}

std::vector<StuckStep> GoalSchedule::stuck_steps() const {
    std::vector<StuckStep> stuck;
    for (const Goal::Operation& operation : goal_.operations) {
        if (unmet_[operation.step.id] == 0 && !has_ended_[operation.step.id])
            stuck.push_back({&operation, what_it_lacks(operation.step)});
    }
    // A step that never became ready is followed back through such steps. Where that comes round, it is a
    // cycle.
    std::vector<std::uint32_t> held_by(unmet_.size(), kNone), reached_from(unmet_.size(), kNone);
    for (const Goal::Dependency& dependency : goal_.dependencies) {
        if (unmet_[dependency.first] > 0) held_by[dependency.then] = dependency.first;
    }
    for (std::uint32_t start = 0; start < unmet_.size(); ++start) {
        std::uint32_t at = start;
        for (; at != kNone && reached_from[at] == kNone; at = held_by[at]) reached_from[at] = start;
        if (at == kNone || reached_from[at] != start) continue;
        stuck.push_back({&goal_.operations[at], fmt::format("requires {}, in a cycle of dependencies",
                                                            goal_.operations[held_by[at]].label)});
    }
    return stuck;
}

}  // namespace ibweave::sim
