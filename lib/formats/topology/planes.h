// In an XDR fabric each cable carries several planes. The tools list them as narrow links of their own, to
// different chips of a switch, while an adapter has one LID for all of them. We cannot route that.
#pragma once

#include <algorithm>
#include <string>

#include "base/error.h"
#include "fabric/plan.h"

namespace ibweave {

// No other file of the same fabric would do any better.
class PlanesError : public Error {
public:
    // `place` is the file and line, and `sign` what shows the planes.
    PlanesError(std::string_view place, std::string_view sign);
};

// Counts XDR links.
class XdrTally {
public:
    void add(LinkRate rate) {
        if (rate.speed == SignallingRate::Xdr) ++(rate.width < 4 ? narrow_ : wide_);
    }
    bool any() const { return narrow_ + wide_ > 0; }
    // A cable or two that have lost a lane do not.
    bool shows_planes() const { return narrow_ > std::max<std::size_t>(wide_, 2); }
    // Throws PlanesError if they show planes.
    void refuse_planes(std::string_view file) const;

private:
    std::size_t narrow_ = 0;
    std::size_t wide_ = 0;
};

// Throws PlanesError when most XDR links are narrow, or on two of these: an XDR link, ports of an adapter
// that share a LID, and ones that share a GUID.
void refuse_planes(const FabricPlan& plan, const std::string& file);

}  // namespace ibweave
