#include "tests/manager/fake/mishaps.h"

#include <fmt/format.h>

#include "fabric/names.h"

namespace ibweave::fake {

ListFile list_of(const std::string& text) {
    return {"list", text + '\n'};
}

SwitchId Mishaps::other_switch() {
    while (true) {
        if (const SwitchId at(pick(fabric_.whole().switches().size())); at != fabric_.home()) return at;
    }
}

const Channel& Mishaps::any_link() {
    while (true) {
        if (const Channel& port = fabric_.whole().channels()[pick(fabric_.whole().channels().size())];
            port.joins_switches())
            return port;
    }
}

Mishaps::Mishap Mishaps::unplugged(const std::string& name, const std::vector<CableId>& cables) {
    for (const CableId cable : cables) fabric_.unplug(cable);
    return {name, [this, cables] {
                for (const CableId cable : cables) fabric_.plug(cable);
            }};
}

Mishaps::Mishap Mishaps::hosts_down(std::size_t count) {
    const Fabric& whole = fabric_.whole();
    std::vector<CableId> cables(count);
    for (CableId& cable : cables)
        cable = whole
                    .channels()[whole.channel_to(
                        whole.endpoints()[whole.hosts()[1 + pick(whole.hosts().size() - 1)]])]
                    .cable;
    return unplugged(fmt::format("{} hosts down", count), cables);
}

// A switch and some of its neighbours keep running, out of the manager's sight or with the rest out of it.
Mishaps::Mishap Mishaps::split() {
    const Fabric& whole = fabric_.whole();
    const SwitchId centre(pick(whole.switches().size()));
    std::set<SwitchId> part{centre};
    for (const Channel& port : whole.ports(centre)) {
        if (port.joins_switches() && happens(0.5)) part.insert(port.to);
    }
    std::vector<CableId> cables;
    for (const Channel& port : whole.channels()) {
        if (port.joins_switches() && part.contains(port.from) && !part.contains(port.to))
            cables.push_back(port.cable);
    }
    return unplugged(fmt::format("{} switches round {} split off", part.size(), +centre), cables);
}

Mishaps::Mishap Mishaps::switch_down() {
    const SwitchId at = other_switch();
    if (happens(0.3)) {
        fabric_.power_on(at);
        return {fmt::format("switch {} rebooted", +at), [] {}};
    }
    fabric_.power_off(at);
    return {fmt::format("switch {} down", +at), [this, at] { fabric_.power_on(at, happens(0.3)); }};
}

Mishaps::Mishap Mishaps::ailment() {
    const SwitchId at(pick(fabric_.whole().switches().size()));
    const auto kind = static_cast<Ailment>(1 + pick(raw(Ailment::RefusesWrites)));
    fabric_.afflict(at, kind, std::array{0.1, 0.5, 0.9}[pick(3)]);
    return {fmt::format("switch {} has ailment {}", +at, raw(kind)),
            [this, at] { fabric_.afflict(at, Ailment::None); }};
}

Mishaps::Mishap Mishaps::drain() {
    const Channel& link = any_link();
    std::string part = guid_text(fabric_.at(link.from).guid);
    if (fabric_.whole().switches()[link.from].host_count > 0 || happens(0.5))
        part += fmt::format(":{}", raw(link.port));
    const auto line = drained_.insert(part);
    return {part + " drained", [this, line] { drained_.erase(line); }};
}

Mishaps::Mishap Mishaps::new_roles() {
    const Fabric& whole = fabric_.whole();
    const auto line =
        io_nodes_.insert(guid_text(whole.endpoints()[whole.hosts()[pick(whole.hosts().size())]].guid));
    return {*line + " an I/O node", [this, line] { io_nodes_.erase(line); }};
}

Mishaps::Mishap Mishaps::unreadable_files() {
    ++reasons_unreadable_;
    return {"files unreadable", [this] { --reasons_unreadable_; }};
}

Mishaps::Mishap Mishaps::begin() {
    const std::size_t lot = pick(20);
    if (lot < 6) {
        const CableId cable = any_link().cable;
        return unplugged(fmt::format("cable {} out", +cable), {cable});
    }
    if (lot < 8) return hosts_down(lot == 6 ? 1 : fabric_.whole().hosts().size() / 3);
    if (lot < 9) return split();
    if (lot < 12) return switch_down();
    if (lot < 16) return ailment();
    if (lot < 18) return drain();
    return lot < 19 ? new_roles() : unreadable_files();
}

void Mishaps::write_files() {
    OperatorFiles& files = opensm_.files = OperatorFiles::named({"", "", "io", ""}, "drain", {});
    if (reasons_unreadable_ > 0) {
        files.drain.fault = files.io.fault = "cannot read it";
    } else {
        files.drain.contents = list_of(fmt::format("{}", fmt::join(drained_, "\n")));
        files.io.contents = list_of(fmt::format("{}", fmt::join(io_nodes_, "\n")));
    }
}

std::string Mishaps::next() {
    constexpr std::size_t kMostAtOnce = 6;
    std::string name;
    if (pick(kMostAtOnce) < open_.size()) {
        std::swap(open_[pick(open_.size())], open_.back());
        name = "end of: " + open_.back().name;
        open_.back().end();
        open_.pop_back();
    } else {
        name = open_.emplace_back(begin()).name;
    }
    write_files();
    return name;
}

void Mishaps::end_all() {
    for (; !open_.empty(); open_.pop_back()) open_.back().end();
    write_files();
}

}  // namespace ibweave::fake
