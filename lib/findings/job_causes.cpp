#include "findings/job_causes.h"

#include <fmt/format.h>

#include <set>

#include "base/printable.h"
#include "cabling/faults.h"
#include "cabling/parts.h"
#include "fabric/names.h"
#include "findings/running_jobs.h"

namespace ibweave {
namespace {

// Less than this is rounding, or too little to feel.
constexpr double kOverloaded = 1.02;

// By the totals of one sample. A switch waits at the port to a host only when that host does not take its
// packets.
std::map<EndpointId, double> hosts_waited_for(const counters::Diagnosis& diagnosis) {
    constexpr double kLeastSeconds = 1, kLeastShare = 0.2, kLeastTimesUsual = 10, kBitsInWord = 32;
    const Sides& sides = diagnosis.sides;
    std::map<EndpointId, double> shares;
    std::vector<double> all;
    for (const EndpointId host : sides.fabric().hosts()) {
        const SideId port = far_side(sides.of(host));
        const counters::Count sent = diagnosis.activity.ports[port].total[Counter::XmitData];
        if (!sent.is_exact() || sent.value == 0) continue;
        const double waited = diagnosis.seconds_waited[port];
        all.push_back(waited /
                      (waited + static_cast<double>(sent.value) * kBitsInWord / 1e9 / sides.gbps(port)));
        if (waited >= kLeastSeconds && all.back() >= kLeastShare) shares[host] = all.back();
    }
    std::ranges::sort(all);
    std::erase_if(
        shares, [&](const auto& each) { return each.second < kLeastTimesUsual * all[(all.size() - 1) / 2]; });
    return shares;
}

// In words, by host. Those that are roots of congestion have words of their own.
std::map<EndpointId, std::string> slow_hosts(const counters::Diagnosis& diagnosis) {
    std::map<EndpointId, std::string> words;
    if (!diagnosis.activity.has_rates()) {
        for (const auto& [host, share] : hosts_waited_for(diagnosis))
            words[host] = fmt::format(
                "since the counters were cleared, its switch has waited for it {} of the time that it had "
                "data",
                percent_text(share));
        return words;
    }
    for (const EndpointId host : diagnosis.sides.fabric().hosts()) {
        const SideId side = far_side(diagnosis.sides.of(host));
        const counters::PortActivity& port = diagnosis.activity.ports[side];
        if (port.waits() && port.busy < counters::kFull)
            words[host] = "its switch " + diagnosis.wait_words(side);
    }
    for (const counters::Root& root : diagnosis.roots) words.erase(root.host);
    return words;
}

class CauseFinder {
public:
    CauseFinder(const Fabric& fabric, const cabling::Inspection& inspection, const RunningJobs& running,
                const counters::Diagnosis* diagnosis)
        : fabric_(fabric), running_(running), diagnosis_(diagnosis) {
        for (const SlowCable& slow : inspection.slow_cables) due_[cable_at(slow.channel)] = slow.usual;
        for (const InferredServer& server : inspection.short_of_rails)
            rail_faults_[std::ranges::min(server.adapters)] = cabling::missing_rail_words(server);
        for (const CrossedRail& crossed : inspection.crossed_rails)
            rail_faults_[crossed.adapter] = cabling::crossed_rail_words(fabric, crossed);
        if (diagnosis != nullptr) slow_hosts_ = slow_hosts(*diagnosis);
    }

    JobVerdict verdict_on(std::size_t job) {
        gather_parts(job);
        causes_.clear();
        if (!running_.jobs[job].rails().empty()) {
            add_lost_routes(job);
            add_slow_links(job);
            add_rails();
            if (diagnosis_ != nullptr) add_counters(job, *diagnosis_);
            if (running_.knows_routes) add_collisions(job, running_.ring, "ring");
            if (running_.knows_routes) add_collisions(job, running_.all_to_all, "all-to-all");
        }
        std::ranges::stable_sort(causes_, {},
                                 [](const Cause& cause) { return std::pair(cause.kind, !cause.is_at_node); });
        using Place = JobVerdict::Place;
        if (causes_.empty()) return {running_.knows_routes ? Place::Nowhere : Place::Unknown};
        return {causes_.front().is_at_node ? Place::Node : Place::Fabric, causes_};
    }

private:
    CableId cable_at(ChannelId channel) const { return fabric_.channels()[channel].cable; }

    void add(Cause::Kind kind, bool is_at_node, std::string words) {
        causes_.push_back({kind, is_at_node, std::move(words)});
    }

    void gather_parts(std::size_t job) {
        hosts_.clear();
        own_cables_.clear();
        loads_.clear();
        for (const Server& server : running_.jobs[job].servers)
            hosts_.insert(server.adapters.begin(), server.adapters.end());
        hosts_.erase(kNone);
        for (const EndpointId host : hosts_)
            own_cables_.insert(cable_at(fabric_.channel_to(fabric_.endpoints()[host])));
        for (const CableId cable : own_cables_) loads_[cable] = 0;
        for (const Service* service : {&running_.ring.jobs[job], &running_.all_to_all.jobs[job]}) {
            for (std::size_t i = 0; running_.knows_routes && i < service->ways.size(); ++i) {
                double& load = loads_[cable_at(service->ways[i].port)];
                load = std::max(load, service->loads[i].all);
            }
        }
    }

    void add_lost_routes(std::size_t job) {
        const Service& service = running_.all_to_all.jobs[job];
        if (service.is_barred) {
            add(Cause::Kind::NoRoute, false,
                "some of its hosts share no partition in which one is a full member; `ibweave verify` lists "
                "the members");
        } else if (service.is_cut) {
            add(Cause::Kind::NoRoute, false, "some of its routes do not arrive; `ibweave verify` says where");
        }
    }

    void add_slow_links(std::size_t job) {
        const FabricPlan& plan = fabric_.plan();
        for (const auto& [cable, load] : loads_) {
            const bool is_own = own_cables_.contains(cable);
            if (!plan.cables[cable].active)
                add(Cause::Kind::NoRoute, is_own, cabling::cable_words(plan, cable) + " is not Active");
            if (const auto due = due_.find(cable); due != due_.end() && (is_own || load > kOverloaded))
                add(Cause::Kind::SlowLink, is_own, cabling::slow_words(plan, cable, due->second));
        }
        // An adapter of an older kind is no fault of the cabling, but still sets the pace.
        const Service& ring = running_.ring.jobs[job];
        const CableId busiest = cable_at(ring.busiest.port);
        if (own_cables_.contains(busiest) && !due_.contains(busiest) &&
            ring.busiest_load > kOverloaded * loads_[busiest] &&
            ring.busiest_load > kOverloaded * ring.own_load_on(ring.busiest) &&
            ring.busiest_load > kOverloaded) {
            add(Cause::Kind::SlowLink, true,
                fmt::format("{} runs at {}, slower than the job's other adapters",
                            cabling::cable_words(plan, busiest),
                            cabling::rate_words(plan.cables[busiest].rate)));
        }
    }

    void add_rails() {
        for (const EndpointId host : hosts_) {
            if (const auto fault = rail_faults_.find(host); fault != rail_faults_.end())
                add(Cause::Kind::Rails, true, fault->second);
        }
    }

    void add_counters(std::size_t job, const counters::Diagnosis& diagnosis) {
        for (const counters::PortErrors& bad : diagnosis.cables.bad) {
            const CableId cable = ibweave::cable_at(bad.side);
            if (!loads_.contains(cable)) continue;
            add(Cause::Kind::BadCable, own_cables_.contains(cable),
                fmt::format("bad cable {}: {}", diagnosis.sides.name(bad.side),
                            cable_error_words(diagnosis.activity, bad.side)));
        }
        for (const auto& [host, evidence] : slow_hosts_) {
            if (hosts_.contains(host))
                add(Cause::Kind::SlowHost, true,
                    fmt::format("slow host {}: {}", endpoint_name(fabric_, host), evidence));
        }
        for (std::size_t i = 0; i < diagnosis.roots.size(); ++i) {
            const counters::Root& root = diagnosis.roots[i];
            const counters::RootJobs& jobs = diagnosis.jobs_by_root[i];
            const bool causes_it = std::ranges::count(jobs.causing, job) > 0;
            std::string words = root_words(diagnosis.sides, diagnosis.activity, root);
            std::vector<std::string> others;
            for (const std::size_t other : jobs.causing) {
                if (other != job) others.push_back(printable(running_.jobs[other].name));
            }
            if (root.host != kNone && hosts_.contains(root.host)) {
                add(Cause::Kind::SlowHost, true, words);
            } else if (causes_it && others.empty()) {
                add(Cause::Kind::Routes, false, words);
            } else if (causes_it || std::ranges::count(jobs.held_up, job) > 0) {
                add(Cause::Kind::Neighbour, false,
                    others.empty()
                        ? words
                        : fmt::format("{}; it may come from job {}", words, fmt::join(others, ", ")));
            }
        }
    }

    // A slow cable, and a host's own that carries two rails, have been named already.
    void add_collisions(std::size_t job, const PatternService& pattern, std::string_view name) {
        const Service& service = pattern.jobs[job];
        const auto worst_by = [&](const auto& weight) {
            std::size_t worst = 0;
            for (std::size_t i = 1; i < service.ways.size(); ++i)
                worst = weight(i) > weight(worst) ? i : worst;
            return worst;
        };
        const auto is_sound_trunk = [&](std::size_t i) {
            const CableId cable = cable_at(service.ways[i].port);
            return !own_cables_.contains(cable) && !due_.contains(cable);
        };
        const std::size_t alone = worst_by([&](std::size_t i) { return service.loads[i].own; });
        const std::size_t shared = worst_by([&](std::size_t i) { return service.loads[i].all; });
        const std::size_t crowded =
            worst_by([&](std::size_t i) { return is_sound_trunk(i) ? service.loads[i].own : 0; });
        if (service.loads[shared].all > kOverloaded * std::max(1.0, service.loads[alone].own)) {
            const Way way = service.ways[shared];
            const std::string others = running_.sharing_words(pattern, way, job);
            add(Cause::Kind::Neighbour, own_cables_.contains(cable_at(way.port)),
                fmt::format("its {} shares {} with {}, which makes {:.2f} times the rate", name,
                            way_name(fabric_, way), others.empty() ? "listed flows" : others,
                            service.loads[shared].all));
        }
        if (is_sound_trunk(crowded) && service.loads[crowded].own > kOverloaded) {
            add(Cause::Kind::Routes, false,
                fmt::format("the routes of its own {} meet on {}, at {:.2f} times the rate", name,
                            way_name(fabric_, service.ways[crowded]), service.loads[crowded].own));
        }
    }

    const Fabric& fabric_;
    const RunningJobs& running_;
    const counters::Diagnosis* diagnosis_;
    std::map<CableId, LinkRate> due_;  // of slow cables
    std::map<EndpointId, std::string> rail_faults_, slow_hosts_;
    // Of the present job.
    std::set<EndpointId> hosts_;
    std::set<CableId> own_cables_;
    std::map<CableId, double> loads_;  // the highest on each cable that it uses
    std::vector<Cause> causes_;
};

}  // namespace

std::string JobVerdict::headline() const {
    if (place == Place::Nowhere) return "NO CAUSE FOUND in what was checked";
    if (place == Place::Unknown)
        return "UNKNOWN: no fault was found at its servers, and its routes are not known";
    return fmt::format("{}: {}", place == Place::Node ? "NODE" : "FABRIC", causes.front().words);
}

std::vector<JobVerdict> judge_jobs(const Fabric& fabric, const cabling::Inspection& inspection,
                                   const RunningJobs& running, const counters::Diagnosis* diagnosis) {
    CauseFinder finder(fabric, inspection, running, diagnosis);
    std::vector<JobVerdict> verdicts(running.jobs.size());
    for (std::size_t job = 0; job < verdicts.size(); ++job) verdicts[job] = finder.verdict_on(job);
    return verdicts;
}

std::pair<CableEnd, CableEnd> ends_of(const Fabric& fabric, Way way) {
    const Channel& channel = fabric.channels()[way.port];
    const Cable& cable = fabric.cable_of(way.port);
    const bool starts_at_a =
        cable.a.node == fabric.switches()[channel.from].node && cable.a.port == channel.port;
    return starts_at_a != way.is_from_host ? std::pair(cable.a, cable.b) : std::pair(cable.b, cable.a);
}

std::string way_name(const Fabric& fabric, Way way) {
    const auto [from, to] = ends_of(fabric, way);
    return cable_end_name(fabric.plan(), from) + " to " + cable_end_name(fabric.plan(), to);
}

}  // namespace ibweave
