#include "routing/balance/tenant_spreading.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "routing/balance/tree_trading.h"

namespace ibweave {
namespace {

// A tree is known by its marks: the channels on the first half of its routes from a few witnesses. On a fat
// tree those lead to its top switch. Hosts with the same senders form a cohort, which should use each mark
// equally often.
class Spreading {
public:
    explicit Spreading(Routes& routes)
        : routes_(routes),
          problem_(*routes.problem),
          demand_(problem_.demand.possible()),
          mark_of_(problem_.graph.channel_count(), kNone),
          uses_(demand_.senders.size()) {
        const std::vector<SwitchId>& hosted = problem_.demand.leading().switches;
        const std::size_t count = std::min(hosted.size(), problem_.budget.witnesses);
        for (std::size_t i = 0; i < count; ++i) witnesses_.push_back(hosted[i * hosted.size() / count]);
        for (const HostClass& hosts : problem_.classes) enter(hosts);
        for (const Market& market : markets_) {
            for (const Host& host : market) {
                for (const SendersId cohort : host.cohorts) uses_[cohort].resize(mark_count_);
            }
        }
    }

    void run() {
        for (Market& market : markets_) count(market, 1);
        bool has_gained = true;
        for (unsigned round = 0; round < problem_.budget.spreading_rounds && has_gained; ++round) {
            has_gained = false;
            for (Market& market : markets_) has_gained |= trade_within(market);
        }
        for (Market& market : markets_) hand_over(market);
    }

private:
    struct Host {
        const Destination* to;
        std::vector<SendersId> cohorts;  // one for each class
        std::vector<unsigned> marks;     // of the tree that it came with
        std::size_t takes;               // the host whose tree it is to get
    };
    using Market = std::vector<Host>;  // those of one switch and role

    void enter(const HostClass& hosts) {
        std::map<std::pair<SwitchId, unsigned>, Market> markets;
        for (const Destination& to : hosts) {
            if (to.offset > 0) continue;
            Market& market = markets[{to.at, to.lid_count}];
            market.push_back({&to, cohorts_of(to), marks_of(to), market.size()});
        }
        for (auto& [place, market] : markets) markets_.push_back(std::move(market));
    }

    std::vector<SendersId> cohorts_of(const Destination& to) const {
        std::vector<SendersId> cohorts;
        for (const DemandClass& traffic : demand_.classes) {
            if (traffic.level == demand_.last_level() && traffic.senders_of[to.endpoint] != kNobody)
                cohorts.push_back(traffic.senders_of[to.endpoint]);
        }
        return cohorts;
    }

    std::vector<unsigned> marks_of(const Destination& to) {
        const ConstTree tree = routes_.tree(to);
        std::vector<unsigned> marks;
        for (SwitchId at : witnesses_) {
            const unsigned hops = routes_.shortest.hops(to.at)[at];
            for (unsigned step = 0; 2 * step < hops && tree[at] != kNoPort; ++step) {
                const ChannelId channel = problem_.graph.channel(at, tree[at]);
                if (mark_of_[channel] == kNone) mark_of_[channel] = mark_count_++;
                marks.push_back(mark_of_[channel]);
                at = problem_.graph.target(channel);
            }
        }
        return marks;
    }

    void count(const Market& market, int change) {
        for (const Host& host : market) {
            for (const SendersId cohort : host.cohorts) {
                for (const unsigned mark : market[host.takes].marks) uses_[cohort][mark] += change;
            }
        }
    }

    // By the tree: how often the cohorts of `host` use its marks on other switches.
    std::vector<int> prices_for(const Host& host, const Market& market) const {
        std::vector<int> prices(market.size());
        for (const SendersId cohort : host.cohorts) {
            for (std::size_t tree = 0; tree < market.size(); ++tree) {
                for (const unsigned mark : market[tree].marks) prices[tree] += uses_[cohort][mark];
            }
        }
        return prices;
    }

    // Pairs of hosts swap, until no swap lowers the sum of the prices. Returns whether any has.
    bool trade_within(Market& market) {
        count(market, -1);
        std::map<std::vector<SendersId>, std::vector<int>> lists;
        std::vector<const int*> prices;
        for (const Host& host : market) {
            const auto [list, is_new] = lists.try_emplace(host.cohorts);
            if (is_new) list->second = prices_for(host, market);
            prices.push_back(list->second.data());
        }
        bool has_gained = false;
        for (bool goes_on = lists.size() > 1; std::exchange(goes_on, false);) {
            for (std::size_t a = 0; a < market.size(); ++a) {
                for (std::size_t b = 0; b < a; ++b) {
                    std::size_t &one = market[a].takes, &other = market[b].takes;
                    if (prices[a][other] + prices[b][one] >= prices[a][one] + prices[b][other]) continue;
                    std::swap(one, other);
                    has_gained = goes_on = true;
                }
            }
        }
        count(market, 1);
        return has_gained;
    }

    void hand_over(const Market& market) {
        std::vector<std::size_t> holds(market.size());
        std::iota(holds.begin(), holds.end(), 0);
        for (std::size_t i = 0; i < market.size(); ++i) {
            const std::size_t holder = std::ranges::find(holds, market[i].takes) - holds.begin();
            if (holder != i) trade_trees(routes_, *market[i].to, *market[holder].to);
            std::swap(holds[i], holds[holder]);
        }
    }

    Routes& routes_;
    const Problem& problem_;
    const DemandClasses& demand_;
    std::vector<SwitchId> witnesses_;
    std::vector<unsigned> mark_of_;  // by channel
    unsigned mark_count_ = 0;
    std::vector<Market> markets_;
    std::vector<std::vector<int>> uses_;  // by cohort and mark
};

}  // namespace

void spread_tenants(Routes& routes) {
    if (routes.problem->demand.possible().tenancy) Spreading(routes).run();
}

}  // namespace ibweave
