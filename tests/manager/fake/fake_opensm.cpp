#include "tests/manager/fake/fake_opensm.h"

#include <algorithm>
#include <numeric>

#include "engines/registry.h"
#include "tests/support/tenants.h"

namespace ibweave::fake {

FakeOpensm::FakeOpensm(FakeFabric& fabric, OpensmSetup given, unsigned seed)
    : setup(std::move(given)),
      files(OperatorFiles::named({}, "", {})),
      fabric_(fabric),
      random_(seed),
      trap_random_(seed) {
    restart(false);
}

void FakeOpensm::restart(bool keeps_state) {
    driver_.emplace(Manager(setup.routing, setup.sending, setup.flaps), *this);
    if (!keeps_state) {
        stored_.reset();
        stored_drains_ = {};
    }
    standing_ = {};
    trees_.clear();
    alarm_.reset();
    is_first_sweep_ = is_sweep_asked_ = true;
}

std::int64_t FakeOpensm::epoch_seconds() const {
    return std::chrono::duration_cast<std::chrono::seconds>(now_.time_since_epoch()).count();
}

unsigned FakeOpensm::run_for(std::chrono::seconds time) {
    constexpr unsigned kRestless = 100;
    const Time end = now_ + time;
    unsigned sweeps = 0;
    for (; is_sweep_asked_ || is_outdated() || (alarm_ && *alarm_ <= end); ++sweeps) {
        if (sweeps == kRestless) throw std::logic_error("the manager keeps asking for sweeps");
        if (!is_sweep_asked_ && !is_outdated()) {
            now_ = std::max(now_, *std::exchange(alarm_, std::nullopt));
            tell(event::Timer{});
        }
        if (is_sweep_asked_ || is_outdated()) sweep();
    }
    now_ = std::max(now_, end);
    return sweeps;
}

std::vector<CableId> FakeOpensm::inactive_in(const Fabric& found) const {
    const std::vector<CableId> in_whole = fabric_.cables_in_whole(found);
    std::vector<CableId> inactive;
    for (CableId cable{0}; cable < in_whole.size(); ++cable) {
        if (!fabric_.is_active(in_whole[cable])) inactive.push_back(cable);
    }
    return inactive;
}

event::Discovered FakeOpensm::discovered(const Fabric& found) const {
    event::Discovered all{is_first_sweep_,
                          {},
                          found.top_lid(),
                          fabric_.whole().endpoints()[fabric_.whole().hosts().front()].guid};
    for (SwitchId at{0}; at < found.switches().size(); ++at) {
        const SwitchId id = fabric_.find(found.switches()[at].guid);
        SeenSwitch& seen = all.switches.emplace_back(
            SeenSwitch{fabric_.at(id).guid, fabric_.at(id).top, found.switches()[at].port_count});
        for (const Channel& port : fabric_.whole().ports(id)) {
            if (!fabric_.is_active(port.cable)) continue;
            seen.active_ports.push_back(port.port);
            if (setup.qos && port.joins_switches()) seen.mapped_ports.push_back(port.port);
        }
    }
    return all;
}

std::vector<Trap> FakeOpensm::take_traps() {
    const Fabric& whole = fabric_.whole();
    const auto happens = [&] { return std::bernoulli_distribution(setup.trap_trouble)(trap_random_); };
    std::vector<Trap> traps;
    std::erase_if(late_traps_, [&](const Trap& trap) { return happens() && (traps.push_back(trap), true); });
    for (const SwitchId at : fabric_.take_traps()) {
        const Trap trap{whole.endpoints()[whole.switches()[at].self].lid, now_};
        if (!happens()) (happens() ? late_traps_ : traps).push_back(trap);
        if (happens()) late_traps_.push_back(trap);
    }
    for (Trap& trap : traps) trap.time = now_;
    // From a switch, a host or no port at all.
    if (happens()) traps.push_back({static_cast<Lid>(trap_random_() % (2U * raw(whole.top_lid()))), now_});
    return traps;
}

void FakeOpensm::begin_sweep() {
    is_sweep_asked_ = false;
    exchanges.clear();
    timeouts = 0;
    now_ += std::chrono::milliseconds(100);
    before_healing();
    tell(event::SweepStarted{take_traps()});
    if (std::vector<Trap> more = take_traps(); !more.empty()) tell(event::SweepStarted{std::move(more)});
}

void FakeOpensm::sweep() {
    begin_sweep();
    const Fabric found = fabric_.discover();
    const std::vector<CableId> inactive = inactive_in(found);
    discovered_version_ = fabric_.version();
    fabric_.take_traps();
    after_discovery();
    tell(discovered(found));
    tell(event::FilesRead{
        files, is_first_sweep_ && stored_ ? std::optional(StateFile{"state", stored_->text()}) : std::nullopt,
        is_first_sweep_ ? std::optional(StateFile{"drains", drain_record_text(stored_drains_)})
                        : std::nullopt});
    event::RouteNow now{found, inactive, engine_named(setup.engine), true, setup.qos};
    if (setup.tenants > 0)
        now.partitions =
            tenants_of(fabric_.whole(), [&](unsigned host) { return host * host / 3 % setup.tenants; });
    if (guarded) {
        now.engine.name = "guarded";
        now.guarded = guarded(found);
    }
    if (!driver_->handle(std::move(now))) return;
    event::MaySend sent{send_view(), is_first_sweep_};
    sent.traps = take_traps();
    sent.is_sweep_due = is_outdated();
    tell(std::move(sent));
    const bool had_timeouts = !send_trees({}, 1).empty();
    // A port that has gone down since discovery is not where OpenSM left it, and stays inactive.
    for (const CableId cable : fabric_.cables_in_whole(found)) {
        if (cable != kNone && !is_outdated()) fabric_.activate(cable);
    }
    after_packet();
    tell(event::LinksActive{inactive_in(found), false, had_timeouts, groups()});
    // Only now are the hosts' joins answered.
    if (std::exchange(is_first_sweep_, false)) send_trees({}, 1);
}

Reply FakeOpensm::send(const Packet& packet) {
    ++packets;
    Reply reply = fabric_.send(packet);
    if (packet.set) after_packet();
    return reply;
}

// A master's first sweep sends everything, and a later one what differs.
std::vector<std::pair<Packet, Reply>> FakeOpensm::send_view() {
    const std::shared_ptr<const View> shown = view();
    const Fabric& found = shown->target->fabric;
    const Tables& tables = shown->to_send();
    std::vector<Packet> blocks, maps;
    for (SwitchId at{0}; at < found.switches().size(); ++at) {
        const Guid guid = found.switches()[at].guid;
        const SwitchId id = fabric_.find(guid);
        if (id != kNone) fabric_.set_top(id, found.top_lid());
        if (shown->hindrances.is_fixed(at)) continue;
        for (std::uint32_t number = 0; number <= raw(found.top_lid()) / kLidsPerBlock; ++number) {
            Packet packet{guid, Attribute::Lft, number, Bytes{}};
            bool is_needed = is_first_sweep_ || id == kNone || is_outdated();
            for (std::size_t i = 0, lid = std::size_t{number} * kLidsPerBlock; i < kLidsPerBlock;
                 ++i, ++lid) {
                (*packet.set)[i] = raw(tables.unicast.port(at, static_cast<Lid>(lid)));
                is_needed = is_needed || raw(fabric_.at(id).lft[lid]) != (*packet.set)[i];
            }
            if (is_needed) blocks.push_back(packet);
        }
        if (tables.sl2vl.empty()) continue;
        for_each_mapped_turn(found, at, [&](Port in, ChannelId out) {
            const Port port = found.channels()[out].port;
            if (id == kNone || is_outdated() ||
                fabric_.maps().turn(in, fabric_.whole().channel_id(id, port)) != tables.sl2vl.turn(in, out))
                maps.push_back(
                    {guid, Attribute::Sl2Vl, turn_modifier(in, port), bytes_of(tables.sl2vl.turn(in, out))});
        });
    }
    std::vector<std::pair<Packet, Reply>> missed;
    for (std::vector<Packet>* kind : {&blocks, &maps}) {
        std::ranges::shuffle(*kind, random_);
        for (const Packet& packet : *kind) {
            if (!send(packet).has_data())
                missed.emplace_back(Packet{packet.to, packet.what, packet.modifier}, Reply{});
        }
    }
    return missed;
}

event::Replies FakeOpensm::run(const command::Exchange& exchange) {
    constexpr std::size_t kPacketsOnTheWire = 4;
    exchanges.push_back(exchange);
    now_ += std::chrono::milliseconds(1 + exchange.pause_ms);
    std::vector<std::size_t> order(exchange.packets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    event::Replies answer{std::vector<Reply>(order.size())};
    std::size_t silent = 0;
    for (const std::size_t i : order) {
        if (exchange.ends_at_silence && silent == kPacketsOnTheWire) break;
        answer.replies[i] = send(exchange.packets[i]);
        silent += answer.replies[i].kind == Reply::Kind::Silent;
    }
    timeouts += silent > 0;
    answer.traps = take_traps();
    answer.is_sweep_due = is_outdated();
    return answer;
}

std::vector<Lid> FakeOpensm::groups() const {
    if (!setup.has_multicast || is_first_sweep_) return {};
    return {static_cast<Lid>(kFirstMulticastLid), static_cast<Lid>(kFirstMulticastLid + 1)};
}

// All hosts are in the first group, and every third in the second.
std::vector<EndpointId> FakeOpensm::members_of(Lid group) const {
    const std::vector<EndpointId>& hosts = fabric_.whole().hosts();
    std::vector<EndpointId> members;
    for (std::size_t i = 0; i < hosts.size(); i += raw(group) == kFirstMulticastLid ? 1 : 3)
        members.push_back(hosts[i]);
    return members;
}

std::vector<Guid> FakeOpensm::send_trees(const command::SendMulticast& send, unsigned tries) {
    trees_.clear();
    for (const Lid group : groups()) {
        event::TreeWanted wanted{group};
        for (const EndpointId member : members_of(group))
            wanted.members.push_back(fabric_.whole().endpoints()[member].guid);
        tell(std::move(wanted));
    }
    std::vector<Guid> open = send.to_erase;
    if (!groups().empty()) {
        open.clear();
        for (const Switch& at : view()->target->fabric.switches()) open.push_back(at.guid);
    }
    std::erase_if(open, [&](Guid guid) { return !send.paths.empty() && !send.paths.contains(guid); });
    std::ranges::shuffle(open, random_);
    for (; tries > 0; --tries) {
        std::erase_if(open, [&](Guid guid) {
            ++packets;
            const SwitchId id = fabric_.find(guid);
            const bool changes = id != kNone && fabric_.at(id).mft != trees_[guid];
            const bool is_acknowledged = fabric_.send_multicast(
                guid, send.paths.empty() ? std::nullopt : std::optional(send.paths.at(guid)), trees_[guid]);
            if (changes) after_packet();
            return is_acknowledged;
        });
    }
    return open;
}

event::MulticastSent FakeOpensm::run(const command::SendMulticast& send) {
    constexpr unsigned kTries = 3;
    event::MulticastSent sent{send_trees(send, send.paths.empty() ? kTries : 1), groups()};
    timeouts += !sent.silent.empty();
    // OpenSM tells only that some Set has timed out, and healing has no time to find out which.
    if (!send.paths.empty() && !sent.silent.empty()) {
        sent.silent.clear();
        for (const auto& [guid, path] : send.paths) sent.silent.push_back(guid);
    }
    return sent;
}

void FakeOpensm::run(const command::WriteTree& tree) {
    const Fabric& found = view()->target->fabric;
    for (const ChannelId port : tree.ports)
        trees_[found.switches()[found.channels()[port].from].guid][tree.group].insert(
            found.channels()[port].port);
}

void FakeOpensm::run(const command::Log& lines) {
    for (const LogLine& line : lines.lines) log += line.text + '\n';
}

}  // namespace ibweave::fake
