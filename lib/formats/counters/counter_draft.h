// A sample of counters while its files are read: what the readers of all forms share.
#pragma once

#include <map>
#include <set>

#include "fabric/port_counters.h"
#include "formats/text/line_reader.h"

namespace ibweave {

struct NamedCounter {
    Counter id;
    bool is_wide = false;
    bool is_in_bytes = false;
};

// By any tool's name for it, whatever the letter case and underscores. Nothing for one that we do not use.
std::optional<NamedCounter> counter_named(std::string_view name);

// Seconds since 1970, from a text that starts with a time in the form of strptime. A zone that follows
// counts.
std::optional<double> time_in(std::string_view text, const char* form);

class CounterDraft {
public:
    explicit CounterDraft(const Sides& of) : sides(of), ports_(of.size()) {}

    // Each gives kNone for a node that the fabric lacks. A port without a cable, and the sum over all ports,
    // get numbers past the fabric's sides.
    SideId port_of(Guid guid, std::uint64_t port, const LineReader& lines);
    SideId port_of(Lid lid, std::uint64_t port, const LineReader& lines);
    // For a node that is named in another way.
    void note_stranger(const LineReader& lines);

    // `value` is as the file has it, and may say that there is none. kNone is passed over.
    void add(SideId side, NamedCounter counter, std::string_view value, LineReader& lines);
    void add_delta(SideId side, NamedCounter counter, std::string_view value, LineReader& lines);
    void set_time(SideId side, std::optional<double> time);
    void set_tick(SideId side, Number tick);
    // Of a comment in one of ibdiagnet's files, which may tell when and how it ran.
    void read_ibdiagnet_heading(std::string_view line);
    void set_ibdiagnet_date(std::string_view date);
    void set_ibdiagnet_arguments(std::string_view arguments);
    // As add(), by the name that perfquery or ibqueryerrors gives it. Warns once of a name that is not known.
    void add_named(SideId side, std::string_view name, bool is_wide, std::string_view value,
                   LineReader& lines);
    // The tool lists only the counts above these limits, which start at 0. So none at all is a result too.
    ByCounter<std::uint64_t>& listing_limits();
    void note_sums_of_narrow_readings() { sums_narrow_readings_ = true; }

    bool has_counters() const { return has_counters_; }
    // Throws Error if all were for nodes that the fabric lacks.
    CounterSample finish(std::string source, Warnings& warnings);

    const Sides& sides;

private:
    void put(Reading& held, NamedCounter counter, std::string_view value, LineReader& lines);

    ListBy<SideId, PortReadings> ports_, deltas_;
    std::optional<double> time_;
    double delta_seconds_ = 1;
    std::map<PortKey, SideId> uncabled_;
    std::optional<ByCounter<std::uint64_t>> listed_above_;
    std::set<std::string> unknown_names_;
    bool sums_narrow_readings_ = false;
    bool has_counters_ = false;
    std::size_t strangers_ = 0;
    std::string first_stranger_;
};

struct CounterFormat {
    bool (*starts_with)(std::string_view line);
    // From the present line to the end.
    void (*read)(LineReader& lines, CounterDraft& draft);
};

extern const CounterFormat kPerfquery, kIbqueryerrors, kIbdiagnetPm, kPmSections, kPerfMgrText, kPerfMgrTable,
    kPrometheus;

}  // namespace ibweave
