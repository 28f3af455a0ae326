// What the controller may do, what it has done, and how it tells of that.
#pragma once

#include <string>
#include <vector>

#include "fabric/sides.h"
#include "routing/repair/diversions.h"

namespace ibweave::control {

enum class Remedy : std::uint8_t { Reroute, Drain, Throttle };

inline constexpr std::array<const char*, 3> kRemedyNames{"reroute", "drain", "throttle"};

struct ControlOptions {
    bool is_on = false;
    std::array<bool, kRemedyNames.size()> allows{};  // by remedy; the others are only advised
    unsigned lasting_polls = 3;                      // for which a condition must hold
    unsigned most_drained = 2;                       // cables out of use, for whatever reason

    // Takes "off", "advise" or a remedy's name. False for any other word.
    bool allow(std::string_view word);
    // "advise", or "reroute,drain"
    std::string words() const;
};

// The highest that a switch has. It goes with a marking rate of 0, which is every packet.
inline constexpr std::uint8_t kHardThreshold = 15;

// All that should be in force now.
struct Measures {
    std::vector<Diversion> diversions{};
    std::vector<PortKey> drained{};
    bool throttles = false;  // switches mark every packet, as early as they can
    bool operator==(const Measures&) const = default;
};

// Of one remedy, in words.
struct Standing {
    std::vector<std::string> in_force{};
    std::vector<std::string> advice{};  // what it would do, or cannot do, about conditions that still last
};

struct Action {
    enum class Step : std::uint8_t {
        Advised,   // it is not allowed
        Withheld,  // it cannot be done, or would do harm
        Taken,
        Undone,  // it did not help
        Ended,   // it is no longer needed
    };

    Remedy remedy = Remedy::Reroute;
    Step step = Step::Taken;
    std::string deed;  // "drain the cable from ..."
    std::string evidence;

    // "would drain the cable from ...: its own errors rose ..."
    std::string text() const;
};

inline constexpr std::array<const char*, 5> kStepNames{"advised", "withheld", "taken", "undone", "ended"};

}  // namespace ibweave::control
