// The M_Keys that a protected port wants to see before it answers.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "fabric/ids.h"

namespace ibweave {

class ManagementKeys {
public:
    // None, which is M_Key 0.
    ManagementKeys() = default;
    explicit ManagementKeys(std::uint64_t for_all) : usual_(for_all), origin_("the one given with -y") {}
    // From OpenSM's guid2mkey. Throws Error.
    static ManagementKeys read(const std::filesystem::path& file);
    // Those of this host's OpenSM, if it has any that may be read.
    static ManagementKeys of_local_opensm();

    // A port that is not listed gets the key that most have.
    std::uint64_t of(Guid port) const;
    // For when a port is silent. It shows no key.
    std::string advice() const;

private:
    std::map<Guid, std::uint64_t> by_port_;
    std::uint64_t usual_ = 0;
    std::string origin_ = "none";
};

}  // namespace ibweave
