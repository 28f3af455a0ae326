#include "cabling/moves.h"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "cabling/parts.h"

namespace ibweave::cabling {
namespace {

NumberedCable reversed(NumberedCable numbered) {
    std::swap(numbered.cable.a, numbered.cable.b);
    return numbered;
}

// The cables that have no partner yet.
class LooseCables {
public:
    explicit LooseCables(const std::vector<NumberedCable>& cables) {
        for (const NumberedCable& each : cables) {
            by_end_[key(each.cable.a)] = each;
            by_end_[key(each.cable.b)] = reversed(each);
        }
    }

    // With that end as `a`.
    std::optional<NumberedCable> at(CableEnd end) const {
        const auto found = by_end_.find(key(end));
        return found == by_end_.end() ? std::nullopt : std::optional(found->second);
    }

    std::optional<NumberedCable> between(NodeId a, NodeId b) const {
        for (auto at = by_end_.lower_bound({a, Port{0}}); at != by_end_.end() && at->first.first == a; ++at) {
            if (at->second.cable.b.node == b) return at->second;
        }
        return std::nullopt;
    }

    void remove(const Cable& cable) {
        by_end_.erase(key(cable.a));
        by_end_.erase(key(cable.b));
    }

private:
    static std::pair<NodeId, Port> key(CableEnd end) { return {end.node, end.port}; }

    std::map<std::pair<NodeId, Port>, NumberedCable> by_end_;
};

class CablePairer {
public:
    CablePairer(const std::vector<NumberedCable>& wanted, const std::vector<NumberedCable>& laid)
        : wanted_(wanted), laid_(laid) {}

    void pair_in_place(const NumberedCable& wanted) {
        const auto laid = laid_.at(wanted.cable.a);
        if (laid && laid->cable.b == wanted.cable.b) join(wanted, *laid);
    }

    void pair_as_swap(const NumberedCable& wanted) {
        const auto one = laid_.at(wanted.cable.a), two = laid_.at(wanted.cable.b);
        if (!one || !two) return;
        const auto other = wanted_.at(two->cable.b);
        if (!other || other->cable.b != one->cable.b) return;
        // Exchanging either pair of ends repairs it. Two plugs of one switch are within reach of each other.
        if (wanted.cable.a.node == other->cable.a.node) {
            result.swaps.push_back({join(reversed(wanted), *two), join(reversed(*other), reversed(*one))});
        } else {
            result.swaps.push_back({join(wanted, *one), join(*other, reversed(*two))});
        }
    }

    // End `a` is in its place, and end `b` on the right node or, if `anywhere`, on any.
    void pair_by_end(const NumberedCable& wanted, bool anywhere) {
        const auto laid = laid_.at(wanted.cable.a);
        if (laid && (anywhere || laid->cable.b.node == wanted.cable.b.node))
            result.moves.push_back(join(wanted, *laid));
    }

    void pair_by_nodes(const NumberedCable& wanted) {
        if (const auto laid = laid_.between(wanted.cable.a.node, wanted.cable.b.node))
            result.moves.push_back(join(wanted, *laid));
    }

    bool is_wanted(const NumberedCable& cable) const { return wanted_.at(cable.cable.a).has_value(); }
    bool is_extra(const NumberedCable& cable) const { return laid_.at(cable.cable.a).has_value(); }

    CablePairing result;

private:
    Move join(const NumberedCable& wanted, const NumberedCable& laid) {
        wanted_.remove(wanted.cable);
        laid_.remove(laid.cable);
        result.pairs.emplace_back(wanted.id, laid.id);
        return {laid.id, laid.cable, wanted.cable};
    }

    LooseCables wanted_, laid_;
};

}  // namespace

std::vector<Move> moves_of(const std::vector<Swap>& swaps, const std::vector<Move>& others) {
    std::vector<Move> moves;
    for (const Swap& swap : swaps) moves.insert(moves.end(), swap.begin(), swap.end());
    moves.insert(moves.end(), others.begin(), others.end());
    return moves;
}

std::string move_words(const FabricPlan& plan, const Move& move) {
    const std::string from = end_words(plan, move.found.a), to = end_words(plan, move.found.b);
    const std::string wanted = end_words(plan, move.wanted.b);
    if (move.found.a == move.wanted.a)
        return fmt::format("the cable from {} ends in {}, and belongs in {}", from, to, wanted);
    return fmt::format("the cable from {} to {} belongs from {} to {}", from, to,
                       end_words(plan, move.wanted.a), wanted);
}

CablePairing pair_cables(const std::vector<NumberedCable>& wanted, const std::vector<NumberedCable>& laid) {
    CablePairer pairer(wanted, laid);
    const auto for_each_left = [&](const auto& step) {
        for (const NumberedCable& cable : wanted) {
            if (pairer.is_wanted(cable)) step(cable);
        }
    };
    // The surest explanation first. End `b` is a host's, if either is, and a host is seldom in the wrong
    // place.
    for_each_left([&](const NumberedCable& cable) { pairer.pair_in_place(cable); });
    for_each_left([&](const NumberedCable& cable) { pairer.pair_as_swap(cable); });
    for_each_left([&](const NumberedCable& cable) { pairer.pair_by_end(reversed(cable), false); });
    for_each_left([&](const NumberedCable& cable) { pairer.pair_by_end(cable, false); });
    for_each_left([&](const NumberedCable& cable) { pairer.pair_by_nodes(cable); });
    for_each_left([&](const NumberedCable& cable) { pairer.pair_by_end(reversed(cable), true); });
    for_each_left([&](const NumberedCable& cable) { pairer.pair_by_end(cable, true); });
    for_each_left([&](const NumberedCable& cable) { pairer.result.absent.push_back(cable.id); });
    for (const NumberedCable& cable : laid) {
        if (pairer.is_extra(cable)) pairer.result.extra.push_back(cable.id);
    }
    return std::move(pairer.result);
}

}  // namespace ibweave::cabling
