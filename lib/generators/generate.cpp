#include "generators/generate.h"

#include <algorithm>

#include "base/error.h"
#include "fabric/names.h"
#include "generators/damage.h"
#include "generators/spec.h"

namespace ibweave {
namespace generators {
namespace {

constexpr std::uint64_t kSwitchGuids = 0x0002C90200000000, kHostGuids = 0x0002C90300000000,
                        kServiceGuids = 0x0002C90400000000, kGuidStep = 16;
constexpr unsigned kFewestPorts = 8;

// About twice as fast, or the fastest that there is.
LinkRate faster_than(LinkRate rate) {
    const double least = 1.7 * rate.gbps();
    while (rate.gbps() < least && rate.speed < SignallingRate::Xdr)
        rate.speed = static_cast<SignallingRate>(raw(rate.speed) + 1);
    return rate;
}

// Gives a Blueprint its GUIDs and port numbers. Hosts come first, so that ibsim attaches its clients to one.
class Assembly {
public:
    Assembly(const Blueprint& blueprint, const Fittings& fittings, Shuffler* scrambler)
        : boxes_(blueprint.switches()),
          scrambler_(scrambler),
          rate_(fittings.rate),
          next_port_(boxes_.size()) {
        const bool services = fittings.aggregation_nodes;
        for (const Blueprint::Box& box : boxes_) {
            first_switch_ = first_switch_ + box.hosts;
            radix_ = std::max(radix_, (box.used_ports + services + 1) / 2 * 2);
        }
        for (const Blueprint::Box& box : boxes_)
            port_orders_.push_back(numbering(fittings.radix > 0 ? box.used_ports + services : radix_));
        if (fittings.radix > 0) radix_ = fittings.radix;
        add_hosts();
        add_switches();
        for (const Blueprint::Link& link : blueprint.links()) {
            plan_.cables.push_back(
                {next_port(link.a), next_port(link.b), link.is_fast ? faster_than(rate_) : rate_});
        }
        for (unsigned at = 0; services && at < boxes_.size(); ++at) {
            const std::uint64_t offset = raw(plan_.nodes[first_switch_ + at].guid) - kSwitchGuids;
            add_adapter(kServiceGuids + offset, "SHARP Aggregation Node", at);
        }
    }

    FabricPlan take() { return std::move(plan_); }

private:
    std::vector<unsigned> numbering(std::size_t count) {
        if (scrambler_ != nullptr) return scrambler_->permutation(count);
        std::vector<unsigned> in_order(count);
        std::iota(in_order.begin(), in_order.end(), 0);
        return in_order;
    }

    CableEnd next_port(unsigned at) {
        return {first_switch_ + at, static_cast<Port>(port_orders_[at][next_port_[at]++] + 1)};
    }

    void add_adapter(std::uint64_t guid, std::string name, unsigned at) {
        plan_.cables.push_back({next_port(at), {static_cast<NodeId>(plan_.nodes.size()), Port{1}}, rate_});
        plan_.nodes.push_back(
            {NodeKind::Adapter, Guid{guid}, Guid{guid}, std::move(name), 1, {{Port{1}, Guid{guid + 1}}}});
    }

    void add_hosts() {
        const std::vector<unsigned> numbers = numbering(first_switch_);
        for (unsigned at = 0, host = 0, server = 0; at < boxes_.size(); ++at) {
            const Blueprint::Box& box = boxes_[at];
            if (box.rail > 0) server -= box.hosts;
            for (unsigned i = 0; i < box.hosts; ++i, ++host, ++server) {
                add_adapter(kHostGuids + kGuidStep * numbers[host],
                            fmt::format("node{:05} HCA-{}", server, box.rail + 1), at);
            }
        }
    }

    void add_switches() {
        const std::vector<unsigned> numbers = numbering(boxes_.size());
        for (unsigned at = 0; at < boxes_.size(); ++at) {
            const Guid guid{kSwitchGuids + kGuidStep * numbers[at]};
            std::string name = scrambler_ != nullptr ? fmt::format("switch-{:06x}", raw(guid) - kSwitchGuids)
                                                     : boxes_[at].name;
            plan_.nodes.push_back({NodeKind::Switch, guid, guid, std::move(name), radix_, {{Port{0}, guid}}});
        }
    }

    const std::vector<Blueprint::Box>& boxes_;
    Shuffler* scrambler_;
    LinkRate rate_;
    std::vector<unsigned> next_port_;
    std::vector<std::vector<unsigned>> port_orders_;
    NodeId first_switch_{0};
    unsigned radix_ = kFewestPorts;
    FabricPlan plan_;
};

FabricPlan intact_plan(std::string_view spec, const Faults& faults, const Fittings& fittings) {
    if (fittings.parallel == 0 || fittings.parallel > kMaxPorts) {
        throw Error("parallel cables must number from 1 to {}; correct the count", kMaxPorts);
    }
    Shuffler random(faults.seed);
    Blueprint blueprint(fittings.parallel);
    draw_spec(blueprint, spec, random);
    const Blueprint::Box& fullest =
        *std::ranges::max_element(blueprint.switches(), {}, &Blueprint::Box::used_ports);
    const unsigned needed = fullest.used_ports + fittings.aggregation_nodes;
    if (needed > kMaxPorts)
        throw Error("switch {} has no port left for an aggregation node; give it fewer cables", fullest.name);
    if (fittings.radix > 0 && needed > fittings.radix)
        throw Error(
            "switch {} needs {} ports, and the radix is {}; give it fewer hosts or cables, or see `ibweave "
            "design`",
            fullest.name, needed, fittings.radix);
    FabricPlan plan = Assembly(blueprint, fittings, faults.scramble ? &random : nullptr).take();
    assign_missing_lids(plan, fittings.lmc);
    return plan;
}

}  // namespace
}  // namespace generators

unsigned ports_needed(const FabricPlan& plan) {
    unsigned highest = 0;
    for (const Cable& cable : plan.cables)
        highest = std::max<unsigned>({highest, raw(cable.a.port), raw(cable.b.port)});
    return highest;
}

FabricPlan generate(std::string_view spec, const Faults& faults, const Fittings& fittings) {
    try {
        FabricPlan plan = generators::intact_plan(spec, faults, fittings);
        if (faults.cut == 0 && faults.drop == 0 && faults.absent == 0 && faults.spare == 0) return plan;
        return generators::damaged(plan, faults);
    } catch (const Error& error) {
        throw Error("cannot make \"{}\": {}", printable(spec), error.what());
    }
}

}  // namespace ibweave
