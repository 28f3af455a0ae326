// A fabric: switches, hosts and the cables between them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ibweave/error.h"

namespace ibweave::v1 {

// A switch, or one port of a host's adapter.
struct Node {
    std::uint64_t guid = 0;  // of the switch, or of the host's port
    std::uint16_t lid = 0;   // its first
    std::string name;        // the node's description: any bytes, and not to be trusted
};

// It never changes, so threads may share it. A copy is cheap. Calls throw Error on input that they cannot
// use.
class Fabric {
public:
    // From a file or folder in any format of docs/formats.md, such as the output of ibnetdiscover.
    static Fabric read(const std::filesystem::path& path);
    // As `ibweave gen` makes it from a specification such as "xgft:18,36:1,18", less `cut` cables between
    // switches that the seed picks. The same on every machine.
    static Fabric generate(const std::string& specification, unsigned cut = 0, std::uint64_t seed = 1);

    // Less a switch, by name or GUID, or the cable at "SWITCH:PORT". The rest keeps its GUIDs and LIDs.
    Fabric without(const std::string& part) const;

    std::vector<Node> switches() const;
    std::vector<Node> hosts() const;
    // What was odd about the input.
    std::vector<std::string> warnings() const;

    // With no move, none is ever empty.
    Fabric(const Fabric&) = default;
    Fabric& operator=(const Fabric&) = default;

private:
    friend struct Access;
    struct State;
    explicit Fabric(std::shared_ptr<const State> state);

    std::shared_ptr<const State> state_;
};

}  // namespace ibweave::v1
