#include "generators/blueprint.h"

#include "base/error.h"

namespace ibweave::generators {

unsigned Blueprint::add_switch(std::string name, unsigned hosts, unsigned rail) {
    if (switches_.size() == kMaxSwitches) {
        throw Error("it has more than the limit of {} switches; make it smaller", kMaxSwitches);
    }
    switches_.push_back({std::move(name), hosts, 0, rail});
    take_ports(switches_.size() - 1, hosts);
    lids_ += hosts + 1;
    if (lids_ > kMaxUnicastLid) {
        throw Error("it needs more than the {} unicast LIDs of a subnet; make it smaller", kMaxUnicastLid);
    }
    return switches_.size() - 1;
}

void Blueprint::join(unsigned a, unsigned b, unsigned cables, bool is_fast) {
    take_ports(a, cables * parallel_);
    take_ports(b, cables * parallel_);
    links_.insert(links_.end(), std::size_t{cables} * parallel_, {a, b, is_fast});
}

void Blueprint::take_ports(unsigned at, unsigned count) {
    Box& box = switches_[at];
    if (count > kMaxPorts - box.used_ports) {
        throw Error("switch {} needs more than the limit of {} ports; give it fewer hosts or cables",
                    box.name, kMaxPorts);
    }
    box.used_ports += count;
}

}  // namespace ibweave::generators
