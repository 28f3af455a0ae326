// The forwarding tables of a fabric, with its SL2VL tables and path SLs if it has any.
#pragma once

#include <optional>

#include "ibweave/fabric.h"

namespace ibweave::v1 {

// They never change, so threads may share them. A copy is cheap. Calls throw Error on input that they cannot
// use.
class Tables {
public:
    // Any engine's, from a file or folder in any format of docs/formats.md. They are not verified.
    static Tables read(const Fabric& fabric, const std::filesystem::path& path);

    // The folder of `ibweave route -o`, which every command and OpenSM's `file` engine read. If that fails,
    // the folder keeps what it held. Tables that were read come without an order of hosts.
    void write(const std::filesystem::path& folder) const;

    Fabric fabric() const;
    // By which a switch sends packets for a LID; nothing if it drops them. Throws Error if there is no such
    // switch.
    std::optional<unsigned> port(std::uint64_t switch_guid, std::uint16_t lid) const;
    // The topology, the method and the peak load in one line, for people. Empty for tables that were read.
    std::string summary() const;
    // What was odd about the input, or left out of it.
    std::vector<std::string> warnings() const;

    // With no move, none is ever empty.
    Tables(const Tables&) = default;
    Tables& operator=(const Tables&) = default;

private:
    friend struct Access;
    struct State;
    explicit Tables(std::shared_ptr<const State> state);

    std::shared_ptr<const State> state_;
};

}  // namespace ibweave::v1
