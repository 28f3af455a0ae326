#include "formats/topology/link_rates.h"

#include <algorithm>
#include <map>

namespace ibweave {
namespace {

constexpr unsigned kWidestLink = 12;

// The known rates of the cables between switches and, apart from them, of those to hosts.
class RateCensus {
public:
    explicit RateCensus(const FabricPlan& plan) : plan_(plan) {
        for (const Cable& cable : plan.cables) {
            if (!cable.rate.is_known()) continue;
            for (const Place& place : places(cable)) ++counts_[place][{cable.rate.speed, cable.rate.width}];
        }
    }

    // The most common rate at the first place that has any.
    std::optional<LinkRate> usual_for(const Cable& cable) const {
        for (const Place& place : places(cable)) {
            const auto found = counts_.find(place);
            if (found == counts_.end()) continue;
            const auto most =
                std::max_element(found->second.rbegin(), found->second.rend(),
                                 [](const auto& a, const auto& b) { return a.second < b.second; });
            return LinkRate{most->first.second, most->first.first};
        }
        return std::nullopt;
    }

private:
    // A switch or the whole fabric, and whether the cables join switches.
    using Place = std::pair<NodeId, bool>;

    std::vector<Place> places(const Cable& cable) const {
        std::vector<Place> found;
        for (const NodeId id : {cable.a.node, cable.b.node}) {
            if (plan_.nodes[id].kind == NodeKind::Switch) found.emplace_back(id, false);
        }
        const bool joins_switches = found.size() == 2;
        found.emplace_back(kNone, false);
        for (Place& place : found) place.second = joins_switches;
        return found;
    }

    const FabricPlan& plan_;
    std::map<Place, std::map<std::pair<SignallingRate, std::uint8_t>, unsigned>> counts_;
};

}  // namespace

LinkRate rate_of(Number width, SignallingRate speed) {
    if (!width || *width == 0 || *width > kWidestLink) return {0, SignallingRate::Unknown, speed};
    return {static_cast<std::uint8_t>(*width), speed};
}

std::optional<LinkRate> rate_named(std::string_view name) {
    Scanner text(name);
    const LinkRate rate =
        scan_named_rate(text).value_or(LinkRate{4, speed_named(name).value_or(SignallingRate::Unknown)});
    return rate.is_known() ? std::optional(rate) : std::nullopt;
}

std::optional<LinkRate> scan_named_rate(Scanner& text) {
    Scanner ahead = text;
    const std::uint64_t width = ahead.decimal().value_or(0);
    if (width == 0 || width > kWidestLink || !ahead.eat("x")) return std::nullopt;
    const LinkRate rate = rate_of(width, scan_signalling_rate(Scanner(ahead.word())));
    text = ahead;
    return rate;
}

SignallingRate scan_signalling_rate(Scanner text) {
    using enum SignallingRate;
    if (Scanner(text).seek("fdr10") || Scanner(text).eat("fdr_10")) return Fdr10;
    const Number gbps = text.decimal();
    if (!gbps) return speed_named(text.word()).value_or(Unknown);
    const std::pair<unsigned, SignallingRate> lanes[]{{2, Sdr},   {5, Ddr},   {10, Qdr}, {14, Fdr},
                                                      {25, Edr},  {50, Hdr},  {53, Hdr}, {100, Ndr},
                                                      {106, Ndr}, {200, Xdr}, {212, Xdr}};
    for (const auto& [whole_gbps, speed] : lanes) {
        if (gbps == whole_gbps) return speed;
    }
    return Unknown;
}

LinkRate common_rate(LinkRate a, LinkRate b) {
    if (!a.is_known() || !b.is_known()) return b.is_known() || a == kUnknownRate ? b : a;
    return {std::min(a.width, b.width), std::min(a.speed, b.speed)};
}

bool is_inactive_state(Scanner text) {
    return text.eat("ini") || text.eat("arm") || text.eat("down") || text.eat("dwn");
}

void weigh_unknown_rates(FabricPlan& plan) {
    const auto is_known = [](const Cable& cable) { return cable.rate.is_known(); };
    if (std::all_of(plan.cables.begin(), plan.cables.end(), is_known)) return;
    const RateCensus census(plan);
    for (Cable& cable : plan.cables) {
        if (is_known(cable)) continue;
        // What is too new for a tool to name is most likely NDR.
        const LinkRate usual = census.usual_for(cable).value_or(LinkRate{.speed = SignallingRate::Ndr});
        if (cable.rate.width == 0) cable.rate.width = usual.width;
        if (cable.rate.weighed_as == SignallingRate::Unknown) cable.rate.weighed_as = usual.speed;
    }
}

}  // namespace ibweave
