#include "pipeline/diagnosis.h"

#include "fabric/names.h"
#include "topology/miscabling.h"

namespace ibweave {
namespace {

// An engine may route by a topology that fits only loosely, so its own reading is not what the operator is
// told.
void note_shape(const Problem& problem, Shape shape, const Proposal& proposal, Routing& routing) {
    const bool has_named_top = problem.roles.roots.size() > 1 && proposal.shape.kind == ShapeKind::FatTree;
    if (has_named_top && shape.level != proposal.shape.level) {
        shape.summary = proposal.shape.summary;
        shape.miscabling = {};
    }
    routing.is_regular = shape.summary != nameless_shape(problem.graph.size()).summary;
    routing.topology = std::move(shape.summary);
    routing.miscabling = std::move(shape.miscabling);
    routing.missing_cables = describe_gaps(problem.fabric(), routing.miscabling);
    for (std::string& line : describe_misplaced(problem.fabric(), routing.miscabling))
        routing.warnings.push_back(std::move(line));
}

void note_unhealthy_cables(const Problem& problem, Routing& routing) {
    const Fabric& fabric = problem.fabric();
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (!channel.joins_switches() || channel.reverse < id || fabric.cable_of(id).healthy) continue;
        const std::string cable = "the drained or unhealthy cable from " + cable_name(fabric, channel.cable);
        const bool is_needed = problem.graph.target(id) != kNone;
        if (routing.verdict.load[id] + routing.verdict.load[channel.reverse] == 0) {
            routing.advice.push_back(cable + (is_needed
                                                  ? " carries only management traffic, which has no other way"
                                                  : " carries no traffic"));
        } else if (!is_needed) {
            routing.warnings.push_back(cable + " still carries routes that cannot move now; do not pull it");
        } else {
            routing.warnings.push_back(
                cable + " still carries traffic, since hosts have no other way; do not pull it");
        }
    }
}

void note_unreachable(const Fabric& fabric, Routing& routing) {
    for (const EndpointId id : routing.verdict.unaddressed) {
        routing.warnings.push_back(
            fmt::format("{} has no LID and gets no route; check the port", endpoint_name(fabric, id)));
    }
    if (fabric.component_count() > 1) {
        routing.warnings.push_back(
            fmt::format("the switches fall into {} parts with no cable between them, which leaves {} host "
                        "pairs without a route; join the parts",
                        fabric.component_count(), routing.verdict.unjoined_host_pairs));
    }
}

}  // namespace

void note_narrow_cables(const Fabric& fabric, const std::vector<CableId>& cables, Routing& routing) {
    for (const CableId cable : cables) {
        routing.warnings.push_back(
            fmt::format("the cable from {} is routed round, since it has only one VL that ibweave may use; "
                        "check its ports' OperVLs",
                        cable_name(fabric, cable)));
    }
}

void diagnose(const Problem& problem, const Shape& shape, const Proposal& proposal, bool qos,
              Routing& routing) {
    note_shape(problem, shape, proposal, routing);
    note_unhealthy_cables(problem, routing);
    note_unreachable(problem.fabric(), routing);
    if (routing.is_given) return;
    if (!routing.verdict.management.credit_loop.empty()) {
        routing.advice.emplace_back(
            "host traffic cannot deadlock, but traffic to and from the switches' own LIDs closes a cycle; "
            "the engine updown avoids that too, at a higher load");
    }
    if (routing.tables.path_sl) {
        routing.advice.emplace_back(
            "a path query that names SL 0 fails (ERR 1F2A) where another SL is handed out; if clients ask "
            "for SL 0, use --lanes none");
    }
    if (proposal.gains_from_layers && problem.layers == 1 &&
        routing.choice.peak > problem.tuning.worth_layers * routing.choice.bound) {
        routing.advice.push_back(
            fmt::format("on one VL the peak load is {:.2f} times a lower bound; {} would allow more short "
                        "routes and can lower it",
                        routing.choice.peak / routing.choice.bound,
                        qos ? "two VLs on every link, with all 16 SLs left to ibweave," : "`qos TRUE`"));
    }
}

}  // namespace ibweave
