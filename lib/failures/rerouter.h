// What the plugin would make of one loss.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "failures/effort.h"
#include "failures/loss.h"
#include "failures/quick_repair.h"
#include "pipeline/settle.h"

namespace ibweave::failures {

struct PeakLoad {
    double pairs = 0;
    // With each load scaled by the intact fabric's fastest rate between switches, over the channel's own.
    double by_speed = 0;
    double rest = 0;  // likewise, among the hosts outside the intact fabric's bottlenecks; 0 without any
};

enum class Reckoning : std::uint8_t { Reroute, QuickRepair, FullRouting };

struct Aftermath {
    PeakLoad peak{};
    std::string refusal{};  // if every engine refuses, the last one's reason
    std::size_t effort = 0;
    Reckoning by = Reckoning::Reroute;

    // The plugin may end at another peak.
    bool is_estimate() const { return by != Reckoning::Reroute; }
};

class Rerouter {
public:
    // Routes the intact fabric, from `previous` if that is given. The engines, of which there must be one,
    // are tried in turn. Throws Refusal if all refuse.
    Rerouter(const Fabric& fabric, std::vector<Engine> engines, const Request& request,
             const Previous* previous = nullptr);

    const RoutedFabric& intact() const { return *intact_; }
    const Round& round() const { return round_; }
    PeakLoad intact_peak() const { return intact_peak_; }
    const std::vector<std::string>& bottlenecks() const { return bottlenecks_; }
    // Safe to call from many threads.
    Aftermath after(Loss loss, unsigned threads) const;
    // After rounds with detours, a reroute may end in more of them, and in waypoints to their result.
    bool may_take_seconds() const;
    // As after(), but estimated by a QuickRepair where that can be done, and the fabric is not small.
    Aftermath soon_after(Loss loss, unsigned threads) const;
    // Estimated by a full routing, whether or not a lossless way leads there.
    Aftermath afresh_after(Loss loss, unsigned threads) const;

private:
    Aftermath routed_after(Loss loss, unsigned threads, const Previous* previous) const;
    std::shared_ptr<const RoutedFabric> settled(const Fabric& fabric, const Request& request,
                                                const Previous* previous) const;
    PeakLoad peak_of(const Fabric& fabric, const std::vector<double>& load,
                     const std::vector<double>& of_rest) const;
    PeakLoad peak_of(const RoutedFabric& routed, unsigned threads) const;

    std::vector<Engine> engines_;
    std::shared_ptr<const RoutedFabric> intact_;
    Round round_;
    double fastest_gbps_ = 0;
    std::vector<std::string> bottlenecks_;
    std::vector<Guid> set_aside_;
    PeakLoad intact_peak_;
    std::optional<QuickRepair> quick_;
};

}  // namespace ibweave::failures
