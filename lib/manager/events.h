// What happens to a Manager, and what it wants done.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "control/measures.h"
#include "inputs/operator_files.h"
#include "inputs/stored_state.h"
#include "manager/change_record.h"
#include "manager/manager_options.h"
#include "manager/order.h"
#include "manager/packet.h"
#include "pipeline/settle.h"

namespace ibweave {

struct SeenSwitch {
    Guid guid{};
    Lid top = kNoLid;  // the highest that its table forwards
    unsigned port_count = 0;
    std::vector<Port> active_ports{};
    // Those of them that lead to a switch. Empty unless the switch has SL2VL maps, and `qos` is on.
    std::vector<Port> mapped_ports{};
    unsigned capacity = kMaxUnicastLid + 1;  // of its table, in LIDs
};

// A switch has told that one of its ports has gone down or come up, but not which.
struct Trap {
    Lid from = kNoLid;
    Time time{};
};

namespace event {

// In the order of a sweep. Any may be the last of its sweep.
// It comes again if traps have come meanwhile, and discovery has not begun.
struct SweepStarted {
    std::vector<Trap> traps{};  // since they were last told
    bool takes_over = false;    // another master may have written tables
};
struct Discovered {
    bool takes_over = false;
    std::vector<SeenSwitch> switches{};
    Lid top = kNoLid;  // OpenSM will give no higher LID in this sweep
    Guid own_port{};
};
struct FilesRead {
    OperatorFiles files;
    std::optional<StateFile> state{};
    std::optional<StateFile> drains{};
};
// For the next routing.
struct Ordered {
    Order order;
};
struct MeasuresChosen {
    control::Measures measures;
};
// Under OpenSM's lock, once for each of our engines until one routes.
struct RouteNow {
    Fabric fabric;
    std::vector<CableId> inactive;  // ascending
    Engine engine;
    bool is_last = false;  // no other engine would route in its place
    bool qos = false;
    Sl2VlMap configured_sl2vl = default_sl2vl_map();
    // Those of a guarded engine. `engine` then has its name, and only lends turn rules.
    std::optional<ForwardingTables> guarded{};
    PortPartitions partitions{};
};
// OpenSM has sent the tables of the View.
struct MaySend {
    // Where its copy of a block or a map is not that of the View, with what it has instead.
    std::vector<std::pair<Packet, Reply>> missed{};
    bool is_first_sweep = false;  // no path query is answered until it is over
    bool is_last_step = false;    // of a reroute without discovery, which activates no link
    // A node that has not acknowledged a VL table which only OpenSM sends, and sends again in each sweep.
    std::optional<Guid> without_vl_table{};
    // As in Replies.
    bool is_sweep_due = false;
    std::vector<Trap> traps{};
};
// The sweep is over.
struct LinksActive {
    std::vector<CableId> inactive{};  // in the routed fabric
    bool has_gained_vls = false;
    bool had_timeouts = false;
    std::vector<Lid> groups{};  // those that OpenSM has rebuilt
};

struct BecameStandby {};
struct OtherEngineRouted {
    std::string name;
};
struct TreeWanted {
    Lid group = kNoLid;
    std::vector<Guid> members{};  // ports
};
struct Timer {};
// Something has thrown, so a command may be half done.
struct StepFailed {
    std::string reason;
};

// The answers to Exchange and to SendMulticast.
struct Replies {
    std::vector<Reply> replies;  // by packet
    bool is_sweep_due = false;   // the fabric has changed, or opensm is ending
    std::vector<Trap> traps{};   // since they were last told
};
struct MulticastSent {
    std::vector<Guid> silent{};
    std::vector<Lid> groups{};
};

}  // namespace event

using Event = std::variant<event::SweepStarted, event::FilesRead, event::Ordered, event::MeasuresChosen,
                           event::Discovered, event::RouteNow, event::MaySend, event::LinksActive,
                           event::BecameStandby, event::OtherEngineRouted, event::TreeWanted, event::Timer,
                           event::StepFailed, event::Replies, event::MulticastSent>;

struct LogLine {
    std::string text;
    bool is_error = false;
};

namespace command {

struct Exchange {
    std::vector<Packet> packets;   // the most urgent first, though they may arrive in any order
    unsigned pause_ms = 0;         // before the first
    bool ends_at_silence = false;  // then it costs one timeout at most, and the rest may stay unsent
};
// Ask for the tree of each group, and send them all.
struct SendMulticast {
    std::vector<Guid> to_erase{};  // switches that may hold groups of another master
    // In place of those of the last discovery. Then only these switches get their trees, and silence ends it.
    std::map<Guid, DirectedPath> paths{};
};
// The answer to TreeWanted, in the indices of the View's fabric.
struct WriteTree {
    Lid group = kNoLid;
    std::vector<ChannelId> ports{};
};
// The answer to RouteNow, if the View is not to be sent.
struct Refuse {};
struct AskSweep {};
struct WakeAt {
    std::optional<Time> time;  // in place of any before
};
struct Store {
    std::shared_ptr<const RoutedFabric> routed;
    bool is_unfinished = false;
    std::shared_ptr<const RoutedFabric> earlier{};

    std::string text() const {
        if (!is_unfinished) return state_text(routed->fabric, routed->routing.state);
        const std::optional<Previous> from = earlier ? std::optional(earlier->as_previous()) : std::nullopt;
        return unfinished_state_text(routed->fabric, routed->routing.state, from ? &*from : nullptr);
    }
};
struct StoreDrains {
    DrainRecord record;
};
struct Record {
    ChangeRecord change;  // if it has no cause, that is how these two differ
    std::shared_ptr<const RoutedFabric> before{}, after{};
};
struct Log {
    std::vector<LogLine> lines;
    bool are_lasting = false;  // they replace the last such lines, and only those that are new need telling
};

}  // namespace command

using Command = std::variant<command::Exchange, command::SendMulticast, command::WriteTree, command::Refuse,
                             command::AskSweep, command::WakeAt, command::Store, command::StoreDrains,
                             command::Record, command::Log>;

}  // namespace ibweave
