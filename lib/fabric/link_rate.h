#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ibweave {

enum class SignallingRate : std::uint8_t { Sdr, Ddr, Qdr, Fdr10, Fdr, Edr, Hdr, Ndr, Xdr, Unknown };

// The default is what ibsim gives a link whose rate is not stated.
struct LinkRate {
    std::uint8_t width = 4;
    SignallingRate speed = SignallingRate::Sdr;
    SignallingRate weighed_as = SignallingRate::Unknown;  // what stands in for an unknown speed

    bool is_known() const { return speed != SignallingRate::Unknown; }
    // With nothing to stand in for it, an unknown speed counts as NDR, for which OpenSM 3.3 has no name.
    SignallingRate counted_speed() const;
    // Data rate, after line coding.
    double gbps() const;
    // As the diagnostic tools spell it: "4xEDR".
    std::string name() const;
    bool operator==(const LinkRate&) const = default;
};

std::string_view speed_name(SignallingRate speed);
// From "EDR" and the like, in any letter case.
std::optional<SignallingRate> speed_named(std::string_view name);

}  // namespace ibweave
