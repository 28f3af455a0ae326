// Asks one port of the subnet for one attribute at a time.
#pragma once

#include <infiniband/mad.h>

#include <array>
#include <memory>

#include "live/mad_port.h"
#include "live/snapshot.h"

namespace ibweave {

using Attribute = std::array<std::uint8_t, IB_SMP_DATA_SIZE>;

inline unsigned attribute_field(const Attribute& attribute, MAD_FIELDS field) {
    return mad_get_field(const_cast<std::uint8_t*>(attribute.data()), 0, field);
}

// The way to a port, and the GUID that picks its M_Key.
struct Target {
    ib_portid_t route{};
    Guid guid{};
};

struct Reply {
    Answer kind = Answer::None;
    Attribute data{};
};

class SmpPort {
public:
    // `options` must outlive it. Throws Error.
    explicit SmpPort(const SnapshotOptions& options);

    // Tries again after a timeout or BUSY, which libibmad does not.
    Reply get(const Target& target, unsigned attribute, unsigned modifier) const;

private:
    const ManagementKeys& keys_;
    std::shared_ptr<ibmad_port> port_;
};

}  // namespace ibweave
