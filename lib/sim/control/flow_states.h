// What adapters remember of their flows. A flow has a state only while it is controlled.
#pragma once

#include "sim/lid_map.h"
#include "sim/packet.h"

namespace ibweave::sim {

template <class State>
class FlowStates {
public:
    explicit FlowStates(const Scenario& scenario) : by_source_(raw(scenario.fabric.top_lid()) + 1) {}

    // Null if it has none.
    State* find(FlowId flow) { return by_source_[raw(flow.source)].find(flow.destination); }
    const State* find(FlowId flow) const { return by_source_[raw(flow.source)].find(flow.destination); }
    State& find_or_add(FlowId flow, const State& fresh) {
        return by_source_[raw(flow.source)].find_or_add(flow.destination, fresh);
    }

    template <class Predicate>
    void forget_if(const Predicate& is_idle) {
        for (LidMap<State>& states : by_source_) states.erase_if(is_idle);
    }

    void prefetch_for(FlowId flow) const { by_source_[raw(flow.source)].prefetch_for(flow.destination); }

private:
    std::vector<LidMap<State>> by_source_;
};

}  // namespace ibweave::sim
