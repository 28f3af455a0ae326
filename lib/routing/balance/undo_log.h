// Changes to entries that can be taken back.
#pragma once

#include <vector>

#include "fabric/ids.h"

namespace ibweave {

class UndoLog {
public:
    void set(Port& entry, Port port) {
        old_.push_back({&entry, entry});
        entry = port;
    }
    void commit() { old_.clear(); }
    // To what they were at the last commit().
    void roll_back() {
        for (; !old_.empty(); old_.pop_back()) *old_.back().entry = old_.back().port;
    }

private:
    struct OldEntry {
        Port* entry;
        Port port;
    };
    std::vector<OldEntry> old_;
};

}  // namespace ibweave
