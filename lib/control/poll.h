// What the remedies share: one poll's findings, and the patience that keeps them from acting too soon or too
// often.
#pragma once

#include <map>
#include <set>

#include "control/measures.h"
#include "counters/roots.h"

namespace ibweave::control {

struct Poll {
    std::uint64_t number;
    const ControlOptions& options;
    const counters::FlowView& view;  // with tables
    const TurnRule& rule;
    const std::vector<counters::Root>& roots;
    std::vector<Action>& actions;

    // Adds the action as taken or advised, and says which.
    bool decide(Remedy remedy, std::string deed, std::string evidence) const {
        const bool is_allowed = options.allows[raw(remedy)];
        actions.push_back({remedy, is_allowed ? Action::Step::Taken : Action::Step::Advised, std::move(deed),
                           std::move(evidence)});
        return is_allowed;
    }
};

// For one condition at each port.
class Patience {
public:
    void note(const Poll& poll, const std::set<PortKey>& present);
    // It has lasted, and is not resting.
    bool is_due(const Poll& poll, const PortKey& key) const;
    // Each rest is twice as long as the last, up to a limit. `advice` stands while the condition does.
    void rest(const Poll& poll, const PortKey& key, std::string advice = {});
    // How many it has had.
    unsigned rests(const PortKey& key) const;
    void add_advice(std::vector<std::string>& lines) const;

    // In polls, after that many earlier ones.
    static std::uint64_t rest_length(const Poll& poll, unsigned earlier);

private:
    struct History {
        unsigned streak = 0;
        unsigned rests = 0;
        std::uint64_t rests_until = 0;
        std::string advice;
    };
    std::map<PortKey, History> histories_;
};

// Whether an action has raised some hosts' traffic. The poll after it spans the change, and does not count.
class Trial {
public:
    Trial(const Poll& poll, const std::vector<EndpointId>& hosts, double least_gain_gbps);

    void note(const Poll& poll);
    bool is_over() const { return polls_ > kPollsMeasured; }
    bool has_helped() const { return after() >= before_ + least_gain_; }
    // "what 8 hosts sent went from 400.0 to 398.5 Gb/s"
    std::string evidence() const;

private:
    static constexpr unsigned kPollsMeasured = 2;

    double gbps(const Poll& poll) const;
    double after() const { return sum_after_ / kPollsMeasured; }

    std::vector<PortKey> hosts_;
    double least_gain_;
    double before_ = 0;
    double sum_after_ = 0;
    unsigned polls_ = 0;
};

}  // namespace ibweave::control
