// What keeps a sender from overfilling the buffer at the far end of its cable. It opens and shuts the
// sender's VLs, through Links.
#pragma once

#include "sim/links.h"

namespace ibweave::sim {

class FlowControl {
public:
    virtual ~FlowControl() = default;

    // A packet has started towards that buffer, and is counted as held there.
    virtual void note_entry(LinkState& link, ChannelVlId buffer) = 0;
    // One has left it, and is no longer counted.
    virtual void note_exit(ChannelVlId buffer) = 0;
    // The sender is stopped for good if this many of the buffer's packets never leave; kNone if it is not
    // stopped.
    virtual unsigned packets_that_keep_shut(ChannelVlId buffer) const = 0;
};

}  // namespace ibweave::sim
