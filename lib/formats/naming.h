// What an operator means by a GUID, a LID or a name, in any file or argument.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// The GUIDs that the text can stand for, the likeliest first; none if it is no number. It is hexadecimal
// after "0x", "H-", "S-" or "R-", with 16 digits, and in groups between colons, as the diagnostic tools print
// it; of a GID, the lower half counts. Otherwise it is decimal, as OpenSM reads it, and past 8 digits may
// also be hexadecimal that has lost its zeros.
std::vector<Guid> guids_written(std::string_view text);

// A node, and one of its ports as a number or a label gives it. The port need not exist.
struct NamedPort {
    std::vector<EndpointId> node;  // as Names::find gives it; empty when the text is no such thing
    std::uint64_t port = 0;
};

// The one place where text becomes a host, a switch or a port.
class Names {
public:
    enum class Among { All, Switches };
    explicit Names(const Fabric& fabric, Among among = Among::All);

    // The ports, or a switch's port 0, that fit the first of these that any fits: a port GUID; a node GUID; a
    // description or its replacement from a node name map, quoted or not; a LID; a description in another
    // letter case; its first word, or the NAME of MF0;NAME:MODEL/U1.
    std::vector<EndpointId> find(std::string_view text) const;
    // From NODE:PORT, NODE[PORT], NODE/PORT or NODE port PORT.
    NamedPort find_port(std::string_view text) const;
    // Of one port, by any of the above. A number is first taken for a LID, which may be any of the port's.
    // Throws Error when nothing, or more than one port, fits.
    Lid find_lid(std::string_view text) const;

    const Fabric& fabric() const { return fabric_; }

private:
    template <class Key>
    using Lookup = std::unordered_map<Key, std::vector<EndpointId>>;

    bool is_candidate(EndpointId id) const;

    const Fabric& fabric_;
    Among among_;
    Lookup<Guid> by_node_guid_;
    Lookup<std::string> by_description_, by_lower_case_, by_short_name_;
};

inline Lid find_lid(const Fabric& fabric, std::string_view text) {
    return Names(fabric).find_lid(text);
}

}  // namespace ibweave
