// The switches, and the cables between switches, that a subnet manager has seen go. No shape need tell of
// them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

class LostParts {
public:
    struct Cable {
        std::string name;
        Guid a{}, b{};  // the switches, ascending
    };

    using End = std::pair<Guid, Port>;

    // A part counts as back when it is there, or another has taken one of its ports. Those whose cables all
    // end at `drained` ports are expected to go.
    void observe(const Fabric& fabric, const std::set<End>& drained = {});

    // In order of GUID. The cables of a lost switch are not listed.
    const std::vector<std::string>& switches() const { return lost_switches_; }
    const std::vector<Cable>& cables() const { return lost_cables_; }

private:
    std::map<Guid, Node> switches_;
    std::map<End, End> cables_;  // by the lower end
    std::vector<std::string> lost_switches_;
    std::vector<Cable> lost_cables_;
};

}  // namespace ibweave
