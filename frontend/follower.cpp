#include "frontend/follower.h"

#include <algorithm>
#include <utility>

#include "manager/change_record.h"

namespace ibweave {
namespace {

InForce held_by(FileManagedSubnet& subnet, const Fabric& fabric) {
    InForce held{{subnet.read_tables()}, {}};
    held.hindrances.inactive = inactive_cables(fabric.plan());
    for (const Channel& channel : fabric.channels())
        held.is_new.push_back(std::ranges::binary_search(held.hindrances.inactive, channel.cable));
    return held;
}

// False if it has come to a stage that needs the inactive links.
bool install_stages(FileManagedSubnet& subnet, const UpdatePlan& plan, const InForce& held) {
    ForwardingTables tables = held.tables.unicast;
    for (const Stage& stage : plan.stages) {
        if (stage.kind == Stage::Kind::Await && !held.hindrances.inactive.empty()) {
            // The manager's sweep activates them.
            subnet.install(tables, stage);
            return false;
        }
        stage.apply(tables);
        if (!stage.writes.empty()) subnet.install(tables, stage);
    }
    return true;
}

}  // namespace

RoutedFabric Follower::route_from(const InForce& held, Steered steered) const {
    Previous previous = reached_  ? reached_->as_previous()
                        : stored_ ? stored_->as_previous()
                                  : Previous{steered.fabric, held.tables};
    const std::optional<Previous> unfinished =
        aimed_ != reached_ ? std::optional(aimed_->as_previous()) : std::nullopt;
    previous.in_force = &held;
    previous.unfinished = unfinished ? &*unfinished : nullptr;
    Request request = steered.request;
    // Here no command ends the keeping, so the option alone decides.
    if (!options_.keeps_routes && previous.state != nullptr && previous.state->is_kept)
        request.wish = Wish::Rebalance;
    std::vector<std::string> refusals;
    for (const Engine& engine : engines_) {
        try {
            Routing routing = route(steered.fabric, engine, request, &previous);
            return {std::move(steered.fabric), engine, std::move(steered.request), std::move(routing)};
        } catch (const Refusal& refusal) {
            refusals.push_back(fmt::format("{} refuses: {}", engine.name, refusal.what()));
        }
    }
    throw Refusal("{}", fmt::join(refusals, "; "));
}

bool Follower::step(FileManagedSubnet& subnet, const OperatorFiles& files) {
    const Fabric found = subnet.discover();
    if (found.top_lid() == kNoLid) throw Error("no port has a LID; start the subnet manager");
    Warnings warnings;
    Steered steered = steer(found, {.options = options_}, files, warnings);
    if (std::exchange(told_, warnings) != warnings) {
        for (const std::string& warning : warnings) subnet.tell("warning: " + warning);
    }
    if (reached_ && reached_ == aimed_ && !reached_->routing.is_intermediate &&
        reached_->fabric.plan() == steered.fabric.plan() && reached_->request == steered.request)
        return true;
    if (const std::string words = reached_ ? fabric_change_words(reached_->fabric, found) : "";
        !words.empty())
        subnet.tell(words);

    const InForce held = held_by(subnet, found);
    aimed_ = std::make_shared<const RoutedFabric>(route_from(held, std::move(steered)));
    const Routing& routing = aimed_->routing;
    for (const std::string& warning : routing.update.warnings()) subnet.tell("warning: " + warning);
    if (!install_stages(subnet, routing.update.plan, held)) return false;
    subnet.store(*aimed_);
    reached_ = aimed_;
    stored_.reset();
    subnet.tell(
        fmt::format("{}: {}; {}", aimed_->engine.name, routing.summary(),
                    routing.update.stage_count() > 0 ? routing.update.summary() : "no entry changed"));
    subnet.tell(judge(aimed_->fabric, routing.tables, routing.verdict).headline);
    for (const std::string& warning : routing.warnings) subnet.tell("warning: " + warning);
    for (const std::string& advice : routing.advice) subnet.tell("note: " + advice);
    return !routing.is_intermediate;
}

}  // namespace ibweave
