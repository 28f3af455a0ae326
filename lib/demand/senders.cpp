#include "demand/senders.h"

#include <algorithm>

namespace ibweave {

Senders::Senders(ListBy<SwitchId, std::uint32_t> by_switch) : weight(std::move(by_switch)) {
    for (SwitchId at{0}; at < weight.size(); ++at) {
        if (weight[at] > 0) switches.push_back(at);
        total += weight[at];
        heaviest = std::max(heaviest, weight[at]);
    }
}

double Senders::evenness() const {
    double squares = 0;
    for (const double own : weight) squares += own * own;
    return total > 0 ? squares / total / heaviest : 1;
}

}  // namespace ibweave
