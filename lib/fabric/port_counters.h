// What the ports' counters read at one time, as devices give it: not yet judged, and not yet rates.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "fabric/sides.h"

namespace ibweave {

enum class Counter : std::uint8_t {
    XmitData,  // in units of 4 bytes
    RcvData,
    XmitWait,  // in ticks with data waiting and none sent
    SymbolErrors,
    RcvErrors,
    LinkRecoveries,
    IntegrityErrors,
    LinkDowns,
    RemoteErrors,
    Discards,
    RelayErrors,
    BufferOverruns,
    RefusedIn,
    RefusedOut,
    ManagementDrops,
};

enum class CounterKind : std::uint8_t {
    Traffic,
    OwnError,  // of this cable
    LinkDown,  // a fault of this cable, or a reboot
    Arriving,  // caused elsewhere, or by a setting
};

struct CounterInfo {
    Counter id;
    CounterKind kind;
    const char* name;  // as perfquery has it
    const char* noun;
    unsigned narrow_bits;
};

// In the order of Counter.
inline constexpr std::array<CounterInfo, 15> kCounters{{
    {Counter::XmitData, CounterKind::Traffic, "PortXmitData", "word sent", 32},
    {Counter::RcvData, CounterKind::Traffic, "PortRcvData", "word received", 32},
    {Counter::XmitWait, CounterKind::Traffic, "PortXmitWait", "tick", 32},
    {Counter::SymbolErrors, CounterKind::OwnError, "SymbolErrorCounter", "symbol error", 16},
    {Counter::RcvErrors, CounterKind::OwnError, "PortRcvErrors", "receive error", 16},
    {Counter::LinkRecoveries, CounterKind::OwnError, "LinkErrorRecoveryCounter", "retraining", 8},
    {Counter::IntegrityErrors, CounterKind::OwnError, "LocalLinkIntegrityErrors", "integrity error", 4},
    {Counter::LinkDowns, CounterKind::LinkDown, "LinkDownedCounter", "link failure", 8},
    {Counter::RemoteErrors, CounterKind::Arriving, "PortRcvRemotePhysicalErrors", "packet spoilt upstream",
     16},
    {Counter::Discards, CounterKind::Arriving, "PortXmitDiscards", "discard", 16},
    {Counter::RelayErrors, CounterKind::Arriving, "PortRcvSwitchRelayErrors", "relay error", 16},
    {Counter::BufferOverruns, CounterKind::Arriving, "ExcessiveBufferOverrunErrors", "buffer overrun", 4},
    {Counter::RefusedIn, CounterKind::Arriving, "PortRcvConstraintErrors", "refused incoming packet", 8},
    {Counter::RefusedOut, CounterKind::Arriving, "PortXmitConstraintErrors", "refused outgoing packet", 8},
    {Counter::ManagementDrops, CounterKind::Arriving, "VL15Dropped", "dropped management packet", 16},
}};

template <class Value>
struct ByCounter : std::array<Value, kCounters.size()> {
    Value& operator[](Counter counter) { return this->data()[raw(counter)]; }
    const Value& operator[](Counter counter) const { return this->data()[raw(counter)]; }
};

struct Reading {
    // A narrow counter stops at all ones of its few bits. One of unknown width counts as narrow.
    enum class Width : std::uint8_t { Absent, Narrow, Wide };

    std::uint64_t value = 0;
    Width width = Width::Absent;

    bool is_absent() const { return width == Width::Absent; }
    bool operator==(const Reading&) const = default;
};

// Of one counter in both its widths. A device that lacks the wide one may give zeros or ones for it.
inline Reading truer_reading(Reading narrow, Reading wide) {
    return (wide.value == 0 && narrow.value > 0) || wide.value >= UINT64_MAX - 1 ? narrow : wide;
}

// The number under which a switch gives the sum of all its ports.
inline constexpr Port kAllPorts{255};

struct PortReadings {
    ByCounter<Reading> counters{};
    std::optional<double> time{};        // in seconds, where the port has its own
    std::optional<std::uint8_t> tick{};  // of PortSamplesControl
    bool operator==(const PortReadings&) const = default;
};

struct CounterSample {
    std::string source{};  // as messages name it
    ListBy<SideId, PortReadings> ports{};
    std::optional<double> time{};   // in seconds since 1970, as the file states it
    std::optional<double> saved{};  // of the file itself
    // ibdiagnet's own changes, over about `delta_seconds`; empty without them.
    ListBy<SideId, PortReadings> deltas{};
    double delta_seconds = 1;
    // Ports of the fabric's nodes that have no cable in it, and kAllPorts.
    std::map<PortKey, PortReadings> uncabled{};
    // Where the tool lists only the counts of errors above these.
    std::optional<ByCounter<std::uint64_t>> listed_above{};
    bool sums_narrow_readings = false;  // as PerfMgr does, which loses what overflows between two polls

    std::size_t port_count() const;
    // For another capture of the fabric. Nodes that it lacks are left out.
    CounterSample carried(const Sides& from, const Sides& to) const;
};

// How fast PortXmitWait counts at a port that does nothing but wait. Without `Tick`, a node is taken
// to count as Quantum does if it has a link of HDR or faster, and otherwise as Switch-IB does.
class WaitTicks {
public:
    explicit WaitTicks(const Sides& sides);
    double per_second(SideId side, std::optional<std::uint8_t> tick = {}) const;

private:
    const Sides& sides_;
    std::vector<bool> is_recent_;  // by node
};

}  // namespace ibweave
