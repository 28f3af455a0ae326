#include "plugin/reporter.h"

#include <ctime>
#include <utility>

#include "fabric/names.h"

namespace ibweave {

void Reporter::note_refusal(std::string_view engine, std::string_view reason) {
    constexpr std::size_t kLongest = 2000;
    if (refusals_.size() < kLongest)
        refusals_ += fmt::format("{}{} refuses: {}", refusals_.empty() ? "" : "; ", engine, reason);
    if (!writer_.is_wanted()) return;
    // If all engines refuse, OpenSM ends the sweep without a word to us.
    Status status = status_;
    status.fallback = refusals_;
    status.headline.clear();
    status.safe = status.in_force = false;
    writer_.publish_soon(std::move(status));
}

void Reporter::report(const std::shared_ptr<const RoutedFabric>& routed, const PartsOutOfUse& unused,
                      const LostParts& lost, const Updater& updater) {
    const std::string refusals = std::exchange(refusals_, {});
    if (!writer_.is_wanted()) return;
    status_.last_sweep = std::time(nullptr);
    status_.in_force = updater.is_finished();
    status_.last_change = updater.last_change();
    status_.fallback = refusals.empty() ? routed->routing.fallback : refusals;
    if (described_.lock() != routed) describe_routing(*routed, status_);
    described_ = routed;
    describe_parts(*routed, unused, lost, status_);
    writer_.publish(status_);
}

void Reporter::report_other_engine(std::string_view name) {
    const std::string refusals = std::exchange(refusals_, {});
    described_.reset();
    status_ = {};
    status_.last_sweep = std::time(nullptr);
    status_.engine = printable(name);
    status_.fallback = fmt::format("{} routes, unverified{}{}", status_.engine,
                                   refusals.empty() ? "" : ", since ", refusals);
    if (writer_.is_wanted()) writer_.publish(status_);
}

}  // namespace ibweave
