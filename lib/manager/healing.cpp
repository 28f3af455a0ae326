// The phases Probing and Healing: what the Manager does between a trap and OpenSM's discovery. Whatever is in
// doubt is left to the sweep, which follows in any case.
#include <algorithm>

#include "base/counts.h"
#include "fabric/names.h"
#include "manager/manager.h"
#include "pipeline/finishing.h"

namespace ibweave {
namespace {

// Traps that keep coming must not keep discovery from beginning.
constexpr unsigned kMostHealingsInASweep = 4;

// Beyond this a discovery is hardly slower.
std::size_t most_probes(const Fabric& fabric) {
    constexpr std::size_t kAlwaysAllowed = 128;
    return std::max(kAlwaysAllowed, fabric.plan().cables.size() / 2);
}

std::string loss_words(const Fabric& fabric, const PortSurvey& survey) {
    const std::vector<CableId>& lost = survey.lost();
    for (const Channel& port : fabric.channels()) {
        if (port.cable == lost.front() && !survey.reaches(port.from))
            return fmt::format("the switch {}, and of {} in all", switch_name(fabric, port.from),
                               counted(lost.size(), "cable"));
    }
    return "the cable from " + cable_name(fabric, lost.front()) +
           (lost.size() > 1 ? ", and of " + counted(lost.size() - 1, "more cable") : "");
}

// One block of each switch before a second of any, so that a slow switch does not hold all of OpenSM's slots.
// Within each such pass, the switches that bring back the most pairs go first.
std::vector<Packet> by_urgency(const Fabric& fabric, std::vector<Packet> packets,
                               const std::vector<double>& pairs) {
    std::vector<std::tuple<unsigned, double, std::size_t>> order;
    order.reserve(packets.size());
    std::map<Guid, unsigned> passes;
    for (const Packet& packet : packets)
        order.emplace_back(passes[packet.to]++, -pairs[fabric.find_switch(packet.to)], order.size());
    std::ranges::sort(order);
    std::vector<Packet> sorted;
    sorted.reserve(packets.size());
    for (const auto& [pass, urgency, place] : order) sorted.push_back(std::move(packets[place]));
    return sorted;
}

// In the indices of `now`, which has the same channels.
std::vector<CableId> those_left(const std::vector<CableId>& cables, const Fabric& before, const Fabric& now) {
    std::vector<CableId> is(before.plan().cables.size(), kNone), left;
    for (ChannelId id{0}; id < before.channels().size(); ++id) {
        if (before.channels()[id].cable != kNone) is[before.channels()[id].cable] = now.channels()[id].cable;
    }
    for (const CableId cable : cables) {
        if (is[cable] != kNone) left.push_back(is[cable]);
    }
    return left;
}

}  // namespace

// Null unless all of them are known. Those of a change that has yielded to a trap need a verdict of their
// own.
std::shared_ptr<const RoutedFabric> Manager::tables_in_force() const {
    if (phase_ == Phase::Settled) return view_->target;
    const RoutedFabric& target = *view_->target;
    if (!change_->has_yielded || traps_.empty() || !loose_end().empty() ||
        view_->start->sl2vl != target.routing.tables.sl2vl)
        return nullptr;
    auto halfway = std::make_shared<RoutedFabric>(target);
    Tables& tables = halfway->routing.tables;
    tables.unicast = view_->start->unicast;
    for (const Stage& stage : std::span(change_->plan->stages).first(change_->next_stage))
        stage.apply(tables.unicast);
    halfway->routing.verdict = verify(target.fabric, tables, target.request.options.threads);
    return halfway;
}

// At the end of each sweep that we have routed.
void Manager::prepare_healing() {
    if (!sending_.heals || view_->target->fabric.find_endpoint(own_port_) == kNone) return;
    quiet_ = tables_in_force();
    if (quiet_ && !Healer::can_heal(*quiet_)) quiet_.reset();
    if (quiet_ && (!healer_ || healer_->routed() != quiet_)) healer_ = std::make_shared<const Healer>(quiet_);
}

void Manager::note(const std::vector<Trap>& traps) {
    for (const Trap& trap : traps) {
        traps_.try_emplace(trap.from, trap.time);
        first_trap_ = std::min(first_trap_.value_or(trap.time), trap.time);
    }
}

void Manager::begin_healing() {
    if (!quiet_ || traps_.empty() || healings_++ >= kMostHealingsInASweep) return;
    const Fabric& fabric = quiet_->fabric;
    const SwitchId home = fabric.endpoints()[fabric.find_endpoint(own_port_)].at;
    healing_.emplace(
        Healing{quiet_, PortSurvey(fabric, home, change_->inactive, quiet_->routing.verdict.load)});
    enter(Phase::Probing);
    heal_on();
}

// One step at a time: each answer leads back here.
void Manager::heal_on() {
    using Step = Healing::Step;
    Healing& healing = *healing_;
    switch (healing.step) {
        case Step::Probing:
            // Asking for the paths of a cure may find more damage, which then needs another.
            do {
                if (probe()) return;
                if (healing.survey.lost().empty()) return end_healing();
            } while (healing.cured < healing.survey.lost().size() && find_cure());
            if (!healing_) return;
            enter(Phase::Healing);
            quiet_.reset();
            healing.step = healing.cure->cuts_multicast ? Step::CuttingTrees : Step::Writing;
            trees_.adopt(healing.damaged, {},
                         healing.cure->cuts_multicast ? MulticastTrees::Growth::OffTheCables
                                                      : MulticastTrees::Growth::None);
            return heal_on();
        case Step::Writing:
            return write_cure();
        case Step::FindingPaths:
            if (probe()) return;
            if (healing.cured < healing.survey.lost().size())
                return leave_to_sweep("another cable has failed meanwhile");
            healing.step = trees_.must_be_cut() ? Step::PruningTrees : Step::GrowingTrees;
            return heal_on();
        case Step::GrowingTrees:
            trees_.let_grow();
            [[fallthrough]];
        case Step::CuttingTrees:
        case Step::PruningTrees:
            return send_trees_by_survey();
    }
}

// False if the survey is complete, and healing goes on.
bool Manager::probe() {
    Healing& healing = *healing_;
    const Fabric& fabric = healing.damaged->fabric;
    if (healing.step == Healing::Step::Probing) {
        for (const auto& [lid, time] : std::exchange(traps_, {})) {
            const EndpointId from = fabric.endpoint_of(lid);
            if (from != kNone && fabric.endpoints()[from].kind == EndpointKind::Switch)
                healing.survey.note_trap(fabric.endpoints()[from].at);
            healing.first_trap = std::min(healing.first_trap, time);
        }
    }
    healing.round = healing.survey.next_round();
    // The paths of a cure take one probe for each switch at most.
    if (healing.survey.probes() > most_probes(fabric) + (healing.cure ? fabric.switches().size() : 0)) {
        leave_to_sweep("too many switches have sent traps");
    } else if (!healing.round.empty()) {
        commands_.emplace_back(command::Exchange{healing.round, 0, true});
    } else if (healing.survey.is_split()) {
        leave_to_sweep("several switches are out of reach");
    } else {
        return false;
    }
    return true;
}

// False if it has left the fault to the sweep.
bool Manager::find_cure() {
    Healing& healing = *healing_;
    const Fabric& fabric = healing.damaged->fabric;
    healing.cured = healing.survey.lost().size();
    std::vector<CableId> dead;
    for (const Channel& port : fabric.channels()) {
        if (port.joins_switches() && port.from < port.to && healing.survey.is_down(port.cable))
            dead.push_back(port.cable);
    }
    if (healer_->routed() != healing.damaged) healer_ = std::make_shared<const Healer>(healing.damaged);
    try {
        healing.cure = healer_->cure(std::move(dead), trees_.ports_in_force());
    } catch (const Refusal& refusal) {
        leave_to_sweep(refusal.what());
        return false;
    }
    for (const Stage& stage : healing.cure->stages) {
        for (const EntryWrite& write : stage.writes) healing.survey.want_path_to(write.at);
    }
    for (SwitchId at{0}; at < fabric.switches().size() && healing.cure->cuts_multicast; ++at)
        healing.survey.want_path_to(at);
    return true;
}

// The turns of all stages are safe together, so none needs a pause.
void Manager::write_cure() {
    Healing& healing = *healing_;
    const Fabric& fabric = healing.damaged->fabric;
    const Cure& cure = *healing.cure;
    if (healing.next_stage == cure.host_stages) record_healing();
    if (healing.next_stage == cure.stages.size()) return adopt_cure();
    healing.round = by_urgency(
        fabric, installed_.writes_for(fabric, cure.stages[healing.next_stage++], {}, {}), cure.pairs);
    for (Packet& packet : healing.round) packet.path = healing.survey.path_to(fabric.find_switch(packet.to));
    healing.blocks += healing.round.size();
    commands_.emplace_back(command::Exchange{healing.round, 0, true});
}

void Manager::record_healing() {
    const Healing& healing = *healing_;
    const double pairs = healing.cure->verdict.repaired_pairs;
    has_lost_cables_ = false;
    first_trap_.reset();
    const Fabric& fabric = healing.damaged->fabric;
    // A part that is out of use is there to be pulled.
    if (pairs == 0 && std::ranges::none_of(healing.survey.lost(),
                                           [&](CableId id) { return fabric.plan().cables[id].healthy; }))
        return;
    last_healing_ = {now_, std::chrono::duration<double>(now_ - healing.first_trap).count(), healing.cured,
                     healing.blocks, pairs};
    log(fmt::format("healed the loss of {}: {} back {:.1f} ms after the trap; {}, {} in {}",
                    loss_words(fabric, healing.survey), counted(pairs, "host pair"),
                    1000 * last_healing_.seconds, counted(healing.survey.probes(), "probe"),
                    counted(healing.blocks, "block"), counted(healing.cure->host_stages, "stage")));
    ChangeRecord record = record_of(mode_of(*healing.damaged), *healing.damaged, healing.cure->verdict,
                                    healing.cure->host_stages, last_healing_.seconds);
    record.cause = "healed the loss of " + loss_words(fabric, healing.survey);
    record.healing_seconds = last_healing_.seconds;
    record.peak_load = 0;  // the sweep that follows tells
    commands_.emplace_back(command::Record{std::move(record)});
}

// The switches hold the cured tables. The full verifier has its say, and multicast follows.
void Manager::adopt_cure() {
    Healing& healing = *healing_;
    const Fabric& before = healing.damaged->fabric;
    const auto healed = std::make_shared<const RoutedFabric>(healer_->after(*healing.cure));
    const bool has_lost_a_branch =
        healing.cure->cuts_multicast || std::ranges::any_of(trees_.ports_in_force(), [&](ChannelId id) {
            return before.channels()[id].to != healed->fabric.channels()[id].to;
        });
    commands_.emplace_back(command::Store{healed, true, chooser_.reached()});
    chooser_.aim_at(healed);
    // After half a change, some entries still obey the rule before it.
    const bool has_one_rule = chooser_.reached() == healing.damaged;
    if (has_one_rule) chooser_.note_reached();
    trees_.adopt(healed, {}, MulticastTrees::Growth::None);
    suppressed_ = those_left(suppressed_, before, healed->fabric);
    change_ = Change{.began = now_,
                     .is_sweep_over = true,
                     .is_reached = true,
                     .inactive = those_left(change_->inactive, before, healed->fabric)};
    view_ = std::make_shared<const View>(View{healed});
    if (!healed->routing.verdict.hosts.sound()) {
        log(fmt::format("the healed tables failed the full check: {}; the sweep replaces them now; please "
                        "report this",
                        first_fault(healed->routing.verdict)),
            true);
        return end_healing();
    }
    if (Healer::can_heal(*healed)) quiet_ = healed;
    // No verdict knows the packets for a dead switch, so only the rule keeps a new tree from a loop with
    // them.
    if (!has_lost_a_branch || !has_one_rule) return end_healing();
    for (SwitchId at{0}; at < before.switches().size(); ++at) healing.survey.want_path_to(at);
    healing.step = Healing::Step::FindingPaths;
    heal_on();
}

void Manager::send_trees_by_survey() {
    const Fabric& fabric = healing_->damaged->fabric;
    command::SendMulticast send;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        const Guid guid = fabric.switches()[at].guid;
        if (healing_->survey.reaches(at)) {
            send.paths[guid] = healing_->survey.path_to(at);
        } else {
            trees_.note_out_of_reach(guid);
        }
    }
    commands_.emplace_back(std::move(send));
}

void Manager::take_healing_replies(const event::Replies& answer) {
    Healing& healing = *healing_;
    const Fabric& fabric = healing.damaged->fabric;
    std::string failure;
    for (std::size_t i = 0; i < healing.round.size(); ++i) {
        const Packet& packet = healing.round[i];
        const Reply& reply = answer.replies.at(i);
        const bool is_probe = packet.what == Attribute::PortState;
        if (is_probe && reply.has_data()) healing.survey.note(packet, reply.bytes[0] != 0);
        if (!(is_probe ? reply.has_data() : installed_.note(packet, reply)) && failure.empty())
            failure = fmt::format("{} {} {}", switch_name(fabric, fabric.find_switch(packet.to)),
                                  reply.kind == Reply::Kind::Silent ? "did not answer" : "refused",
                                  is_probe ? "a probe" : "a block");
    }
    has_lost_cables_ |= healing.cured < healing.survey.lost().size() && healing.survey.has_broken_routes();
    if (failure.empty()) return heal_on();
    // The sweep must know the rule of the entries that may have landed.
    if (healing.step == Healing::Step::Writing)
        chooser_.aim_at(std::make_shared<const RoutedFabric>(healer_->after(*healing.cure)));
    leave_to_sweep(failure);
}

void Manager::take_healing_trees(const event::MulticastSent& sent) {
    using Step = Healing::Step;
    Healing& healing = *healing_;
    trees_.note_sent(sent.groups, sent.silent, true);
    if (!sent.silent.empty()) return leave_to_sweep("a switch did not acknowledge its multicast table");
    if (healing.step == Step::GrowingTrees) return end_healing();
    healing.step = healing.step == Step::CuttingTrees ? Step::Writing : Step::GrowingTrees;
    heal_on();
}

void Manager::leave_to_sweep(const std::string& cause) {
    log("healing stops, and the sweep takes over: " + cause);
    quiet_.reset();
    end_healing();
}

void Manager::end_healing() {
    enter(Phase::Discovering);
    begin_healing();
}

}  // namespace ibweave
