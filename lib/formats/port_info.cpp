#include "formats/port_info.h"

#include "formats/port_codes.h"

namespace ibweave {
namespace {

struct PortInfoField {
    unsigned byte = 0;
    unsigned shift = 0;
    unsigned mask = 1;

    unsigned in(PortInfoBytes info) const { return info[byte] >> shift & mask; }
};

constexpr PortInfoField kHasExtendedSpeeds{22, 6};   // CapabilityMask bit 14
constexpr PortInfoField kHasCapabilityMask2{22, 7};  // CapabilityMask bit 15
constexpr PortInfoField kHasExtendedSpeeds2{60, 3};  // CapabilityMask2 bit 11
constexpr PortInfoField kLinkWidthActive{31, 0, 0xFF};
constexpr PortInfoField kLinkSpeedActive{35, 4, 0xF};
constexpr PortInfoField kLinkSpeedExtActive{62, 4, 0xF};
constexpr PortInfoField kLinkSpeedExtActive2{56, 5, 0x3};

}  // namespace

LinkRate active_rate(PortInfoBytes port, PortInfoBytes capable, bool vendor_says_fdr10) {
    const bool is_extended = kHasExtendedSpeeds.in(capable) != 0;
    LinkRate rate{width_of_code(kLinkWidthActive.in(port)),
                  speed_of_codes(kLinkSpeedActive.in(port), is_extended ? kLinkSpeedExtActive.in(port) : 0)};
    if (rate.speed < SignallingRate::Fdr && vendor_says_fdr10) rate.speed = SignallingRate::Fdr10;
    // XDR is the only speed that the second field has so far.
    if (is_extended && kHasCapabilityMask2.in(capable) != 0 && kHasExtendedSpeeds2.in(capable) != 0 &&
        kLinkSpeedExtActive2.in(port) != 0)
        rate.speed = SignallingRate::Xdr;
    return rate;
}

}  // namespace ibweave
