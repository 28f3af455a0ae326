#include "sim/control/ib_settings.h"

#include <fmt/format.h>

#include <cmath>

#include "formats/text/scanner.h"

namespace ibweave::sim {
namespace {

constexpr std::string_view kThreshold = "cc_sw_cong_setting_threshold",
                           kPacketSize = "cc_sw_cong_setting_packet_size",
                           kMarkingRate = "cc_sw_cong_setting_marking_rate",
                           kVictimMask = "cc_sw_cong_setting_victim_mask",
                           kPortControl = "cc_ca_cong_setting_port_control",
                           kTimer = "cc_ca_cong_setting_ccti_timer",
                           kIncrease = "cc_ca_cong_setting_ccti_increase",
                           kLeastIndex = "cc_ca_cong_setting_ccti_min", kCct = "cc_cct";
constexpr std::size_t kLongestCct = 128;
constexpr unsigned kMostShift = 3, kMostMultiplier = (1 << 14) - 1;

unsigned whole_setting(Settings& settings, std::string_view key, unsigned usual, unsigned highest) {
    for (const std::string& text : settings.values(key)) {
        const Number value = Scanner(text).only(&Scanner::number);
        if (!value || *value > highest)
            refuse_setting(key, text, fmt::format("give a whole number up to {}", highest));
        usual = *value;
    }
    return usual;
}

// "SL VALUE", or a value for all.
std::array<unsigned, kSlCount> setting_by_sl(Settings& settings, std::string_view key, unsigned usual,
                                             unsigned highest) {
    std::array<unsigned, kSlCount> values{};
    values.fill(usual);
    for (const std::string& text : settings.values(key)) {
        Scanner words(text);
        const Number first = words.number(), second = words.number(), value = second ? second : first;
        if (!value || *value > highest || !words.done() || (second && *first >= kSlCount))
            refuse_setting(
                key, text,
                fmt::format("give a whole number up to {}, after its SL if it is for one", highest));
        second ? void(values[*first] = *value) : values.fill(*value);
    }
    return values;
}

std::bitset<256> mask_of(std::string_view text) {
    std::bitset<256> mask;
    const std::string_view digits = text.substr(Scanner(text).has_hex_prefix() ? 2 : 0);
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const Number digit = Scanner(digits.substr(i, 1)).hex();
        if (!digit || i >= mask.size() / 4)
            refuse_setting(kVictimMask, text, "give up to 64 hexadecimal digits");
        mask = mask << 4 | std::bitset<256>(*digit);
    }
    return mask;
}

std::vector<double> gaps_of(std::string_view text) {
    if (text == kUnsetValue) return {0};
    std::vector<double> gaps;
    for (Scanner entries(text); gaps.empty() || !entries.done(); entries.eat(",")) {
        const std::uint64_t shift = entries.number().value_or(UINT64_MAX);
        const std::uint64_t multiplier =
            entries.eat(":") ? entries.number().value_or(UINT64_MAX) : UINT64_MAX;
        if (shift > kMostShift || multiplier > kMostMultiplier || gaps.size() == kLongestCct)
            refuse_setting(
                kCct, text.substr(0, 60),
                fmt::format(
                    "correct entry {}: there are up to {} of the form SHIFT:MULTIPLIER, at most {}:{}",
                    gaps.size() + 1, kLongestCct, kMostShift, kMostMultiplier));
        gaps.push_back(std::ldexp(multiplier, -static_cast<int>(shift)));
    }
    return gaps;
}

// The defaults are ours, from a search over small congestion trees. They prepare for that many senders to one
// port.
double most_contenders(const Fabric& fabric) {
    return std::clamp<double>(fabric.hosts().size(), 4, 40);
}

// The first steps are tiny, so that a few stray marks cost a victim nothing. The last ends the overshoot
// while full buffers drain.
std::vector<double> usual_gaps(double contenders) {
    constexpr double kCurve = 3.5, kFinest = 1 << kMostShift;
    std::vector<double> gaps;
    for (std::size_t i = 0; i < kLongestCct; ++i) {
        const double slowdown = std::pow(2 * contenders, std::pow(i / (kLongestCct - 1.0), kCurve));
        gaps.push_back(std::round(kFinest * (slowdown - 1)) / kFinest);
    }
    return gaps;
}

// Each contender must get its BECNs faster than the timer undoes them, and a step must show before the next.
unsigned usual_timer(const Scenario& scenario) {
    constexpr double kUnitNs = 1024;
    double gbps = 0;
    for (const Stream& stream : scenario.traffic.streams)
        gbps = std::max(gbps, line_gbps(scenario.fabric, stream.source));
    const double packets = 6 + 1.6 * most_contenders(scenario.fabric);
    const double round_trip_ns = 10 * scenario.hop_delay * scenario.tick_ns();
    return std::ceil((packets * 8 * scenario.options.packet_bytes / gbps + round_trip_ns) / kUnitNs);
}

}  // namespace

IbSettings::IbSettings(Settings& settings, const Scenario& scenario)
    : gaps(usual_gaps(most_contenders(scenario.fabric))) {
    constexpr unsigned kBytesPerCredit = 64;
    threshold = whole_setting(settings, kThreshold, 15, 15);
    least_marked_bytes = kBytesPerCredit * whole_setting(settings, kPacketSize, 0, UINT8_MAX);
    marking_rate = whole_setting(settings, kMarkingRate, 0, UINT16_MAX);
    for (const std::string& text : settings.values(kVictimMask)) victim_mask = mask_of(text);
    is_by_sl = (whole_setting(settings, kPortControl, 0, UINT16_MAX) & 1) != 0;
    timer = setting_by_sl(settings, kTimer, usual_timer(scenario), UINT16_MAX);
    increase = setting_by_sl(settings, kIncrease, 1, UINT8_MAX);
    least_index = setting_by_sl(settings, kLeastIndex, 0, UINT8_MAX);
    for (const std::string& text : settings.values(kCct)) gaps = gaps_of(text);
}

std::vector<ConfSetting> ib_settings_among(const std::vector<ConfSetting>& conf, Warnings& warnings) {
    Settings all(conf);
    const std::vector<std::string> switched = all.values("congestion_control");
    if (switched.empty() || switched.back() != "TRUE")
        warnings.emplace_back("OpenSM would program none of these settings; add `congestion_control TRUE`");
    const unsigned switch_map = whole_setting(all, "cc_sw_cong_setting_control_map", 0, UINT32_MAX);
    const unsigned sl_map = whole_setting(all, "cc_ca_cong_setting_control_map", 0, UINT16_MAX);
    if ((switch_map & 0x15) != 0x15)
        warnings.emplace_back(
            "switches would ignore some of these settings; set `cc_sw_cong_setting_control_map 0x15`");
    if (sl_map == 0)
        warnings.emplace_back(
            "adapters would ignore these settings; name the SLs in `cc_ca_cong_setting_control_map`");

    std::vector<ConfSetting> found;
    std::vector<std::string_view> absent;
    for (const std::string_view key : {kThreshold, kPacketSize, kMarkingRate, kVictimMask, kPortControl,
                                       kTimer, kIncrease, kLeastIndex, kCct}) {
        const std::vector<std::string> values = all.values(key);
        for (const std::string& value : values) found.push_back({std::string(key), value});
        if (values.empty() && (key == kThreshold || key == kTimer || key == kIncrease || key == kCct))
            absent.push_back(key);
    }
    if (!absent.empty())
        warnings.push_back(
            fmt::format("the simulator's defaults stand in for {}, where OpenSM's would be 0 or empty",
                        fmt::join(absent, ", ")));
    return found;
}

}  // namespace ibweave::sim
