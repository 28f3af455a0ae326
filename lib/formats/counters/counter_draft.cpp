#include "formats/counters/counter_draft.h"

#include <charconv>
#include <ctime>
#include <map>

#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

// Besides perfquery's: those of its older versions, ibdiagnet2.pm, PerfMgr, node_exporter and
// infiniband_exporter.
std::map<std::string, NamedCounter, std::less<>> counter_names() {
    using C = Counter;
    const std::pair<Counter, std::vector<const char*>> others[]{
        {C::XmitData,
         {"XmtData", "XmtBytes", "xmit_data", "port_data_transmitted_bytes", "port_transmit_data_bytes"}},
        {C::RcvData, {"RcvBytes", "rcv_data", "port_data_received_bytes", "port_receive_data_bytes"}},
        {C::XmitWait, {"XmtWait", "xmit_wait", "port_transmit_wait"}},
        {C::SymbolErrors, {"SymbolErrors", "symbol_err_cnt", "symbol_error", "port_symbol_error"}},
        {C::RcvErrors, {"RcvErrors", "rcv_err", "port_errors_received", "port_receive_errors"}},
        {C::LinkRecoveries,
         {"LinkRecovers", "link_err_recover", "link_error_recovery", "port_link_error_recovery"}},
        {C::IntegrityErrors,
         {"LinkIntegrityErrors", "link_int_err", "link_integrity_err", "port_local_link_integrity_errors"}},
        {C::LinkDowns, {"link_downed", "link_down_counter", "port_link_downed"}},
        {C::RemoteErrors, {"RcvRemotePhysErrors", "rcv_rem_phys_err", "port_receive_remote_physical_errors"}},
        {C::Discards,
         {"XmtDiscards", "xmit_discards", "port_xmit_discard", "port_discards_transmitted",
          "port_transmit_discards"}},
        {C::RelayErrors, {"RcvSwRelayErrors", "rcv_switch_relay_err", "port_receive_switch_relay_errors"}},
        {C::BufferOverruns,
         {"ExcBufOverrunErrors", "buf_overrun_err", "excessive_buffer_errors",
          "port_excessive_buffer_overrun_errors"}},
        {C::RefusedIn,
         {"RcvConstraintErrors", "rcv_constraint_err", "port_constraint_errors_received",
          "port_receive_constraint_errors"}},
        {C::RefusedOut,
         {"XmtConstraintErrors", "xmit_constraint_err", "port_constraint_errors_transmitted",
          "port_transmit_constraint_errors"}},
        {C::ManagementDrops, {"port_vl15_dropped"}}};
    std::map<std::string, NamedCounter, std::less<>> names;
    for (auto [id, spellings] : others) {
        spellings.push_back(kCounters[raw(id)].name);
        for (const std::string_view name : spellings) {
            names[name_key(name)] = {id, false, name.ends_with("_bytes")};
            for (const char* suffix : {"ext", "extended"}) names[name_key(name) + suffix] = {id, true};
        }
    }
    return names;
}

// Whole or, as Prometheus and spreadsheets write it, real. One past 64 bits is the largest, which is absurd.
Number count_in(std::string_view text, double unit) {
    if (const Number whole = Scanner(text).only(&Scanner::number))
        return *whole / static_cast<unsigned>(unit);
    double real = 0;
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), real);
    if (fault != std::errc{} || end != text.end() || !(real >= 0)) return std::nullopt;
    return real / unit < 0x1p64 ? static_cast<std::uint64_t>(real / unit) : UINT64_MAX;
}

// Counts of packets, and the fields of the query itself.
bool is_of_no_use(const std::string& key) {
    return key.find("pkts") != std::string::npos || key.find("select") != std::string::npos ||
           key == "qp1dropped";
}

bool says_absent(std::string_view text) {
    const std::string key = name_key(text);
    return key.empty() || key == "na" || key == "n/a" || key == "nan" || key == "err" || key.starts_with('-');
}

}  // namespace

std::optional<NamedCounter> counter_named(std::string_view name) {
    static const auto names = counter_names();
    const auto found = names.find(name_key(name));
    return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> time_in(std::string_view text, const char* form) {
    const std::string whole(text);
    std::tm parts{};
    const char* rest = strptime(whole.c_str(), form, &parts);
    if (rest == nullptr) return std::nullopt;
    std::tm zone{};
    if (const char* sign = std::strpbrk(rest, "+-")) strptime(sign, "%z", &zone);
    return static_cast<double>(timegm(&parts) - zone.tm_gmtoff);
}

SideId CounterDraft::port_of(Guid guid, std::uint64_t port, const LineReader& lines) {
    const SideId side = port <= kMaxPorts ? sides.find({guid, static_cast<Port>(port)}) : SideId(kNone);
    if (side != kNone) return side;
    const NodeId node = sides.node_with(guid);
    if (node == kNone) note_stranger(lines);
    if (node == kNone || port == 0 || port > raw(kAllPorts)) return kNone;
    const Node& owner = sides.fabric().plan().nodes[node];
    if (static_cast<Port>(port) == kAllPorts && owner.kind != NodeKind::Switch && owner.addresses.size() == 1)
        return sides.find({guid, owner.addresses[0].port});
    const auto [found, is_new] =
        uncabled_.try_emplace({owner.guid, static_cast<Port>(port)}, ports_.next_id());
    if (is_new) ports_.emplace_back();
    return found->second;
}

SideId CounterDraft::port_of(Lid lid, std::uint64_t port, const LineReader& lines) {
    const EndpointId id = sides.fabric().endpoint_of(lid);
    if (id == kNone) {
        note_stranger(lines);
        return kNone;
    }
    const Endpoint& endpoint = sides.fabric().endpoints()[id];
    // An adapter answers for the port that was asked when none is named.
    if (port == 0) port = raw(endpoint.node_port);
    return port_of(sides.fabric().endpoint_node(id).guid, port, lines);
}

void CounterDraft::note_stranger(const LineReader& lines) {
    if (strangers_++ == 0) first_stranger_ = lines.place(lines.number());
}

void CounterDraft::put(Reading& held, NamedCounter counter, std::string_view value, LineReader& lines) {
    constexpr double kBytesInWord = 4;
    const Number count = count_in(value, counter.is_in_bytes ? kBytesInWord : 1);
    if (!count) {
        if (!says_absent(value))
            lines.warn("\"{}\" is no count, so {} is left out", printable(value.substr(0, 40)),
                       kCounters[raw(counter.id)].name);
        return;
    }
    const Reading reading{*count, counter.is_wide ? Reading::Width::Wide : Reading::Width::Narrow};
    if (held.width == reading.width && held.value != reading.value)
        lines.warn(
            "{} was given before for this port, and the last counts; give each sample as an argument of its "
            "own",
            kCounters[raw(counter.id)].name);
    if (held.is_absent() || held.width == reading.width) {
        held = reading;
        return;
    }
    held = counter.is_wide ? truer_reading(held, reading) : truer_reading(reading, held);
}

void CounterDraft::add(SideId side, NamedCounter counter, std::string_view value, LineReader& lines) {
    has_counters_ = true;
    if (side != kNone) put(ports_[side].counters[counter.id], counter, value, lines);
}

void CounterDraft::add_delta(SideId side, NamedCounter counter, std::string_view value, LineReader& lines) {
    has_counters_ = true;
    if (side >= sides.size()) return;
    deltas_.resize(sides.size());
    put(deltas_[side].counters[counter.id], counter, value, lines);
}

void CounterDraft::set_time(SideId side, std::optional<double> time) {
    if (side != kNone && time) ports_[side].time = time;
}

void CounterDraft::set_tick(SideId side, Number tick) {
    if (side != kNone && tick && *tick <= UINT8_MAX) ports_[side].tick = *tick;
}

void CounterDraft::add_named(SideId side, std::string_view name, bool is_wide, std::string_view value,
                             LineReader& lines) {
    constexpr std::size_t kMostUnknownNames = 32;
    if (const std::optional<NamedCounter> counter = counter_named(name))
        return add(side, {counter->id, is_wide || counter->is_wide}, value, lines);
    const std::string key = name_key(name);
    if (!is_of_no_use(key) && unknown_names_.size() < kMostUnknownNames && unknown_names_.insert(key).second)
        lines.warn("no counter is known as \"{}\", so it is not judged",
                   printable(trimmed(name).substr(0, 40)));
}

ByCounter<std::uint64_t>& CounterDraft::listing_limits() {
    has_counters_ = true;
    return listed_above_ ? *listed_above_ : listed_above_.emplace();
}

void CounterDraft::read_ibdiagnet_heading(std::string_view line) {
    if (Scanner text(line); text.seek("timestamp :")) set_ibdiagnet_date(text.rest());
    set_ibdiagnet_arguments(line);
}

void CounterDraft::set_ibdiagnet_date(std::string_view date) {
    if (const std::optional<double> time = time_in(date, "%Y-%m-%d %H:%M:%S")) time_ = time;
}

void CounterDraft::set_ibdiagnet_arguments(std::string_view arguments) {
    if (Scanner text(arguments); text.seek("--pm_pause_time")) {
        text.eat("=");
        delta_seconds_ = std::max<std::uint64_t>(1, text.decimal().value_or(1));
    }
}

CounterSample CounterDraft::finish(std::string source, Warnings& warnings) {
    CounterSample sample{.source = std::move(source),
                         .time = time_,
                         .deltas = std::move(deltas_),
                         .delta_seconds = delta_seconds_,
                         .listed_above = listed_above_,
                         .sums_narrow_readings = sums_narrow_readings_};
    for (const auto& [key, side] : uncabled_) sample.uncabled[key] = ports_[side];
    ports_.resize(sides.size());
    sample.ports = std::move(ports_);
    if (sample.port_count() == 0 && sample.deltas.empty() && sample.uncabled.empty() &&
        (!listed_above_ || strangers_ > 0))
        throw Error("{} has no counter for a port of this fabric; give the topology that it was taken from",
                    sample.source);
    if (strangers_ > 0)
        warnings.push_back(
            fmt::format("{}: the fabric lacks this node, whose counters are left out ({} in all)",
                        first_stranger_, counted(strangers_, "such entry", "such entries")));
    return sample;
}

}  // namespace ibweave
