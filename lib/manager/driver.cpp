#include "manager/driver.h"

namespace ibweave {

bool Driver::handle(Event event) {
    bool has_refused = false;
    for (std::optional<Event> next = std::move(event); next;) {
        const bool can_change_status =
            !std::holds_alternative<event::TreeWanted>(*next) && !std::holds_alternative<event::Timer>(*next);
        std::vector<Command> commands;
        {
            const std::lock_guard lock(mutex_);
            commands = manager_.on(std::move(*next), surroundings_.now());
        }
        next.reset();
        if (can_change_status) surroundings_.publish(standing());
        const auto run = [&]<class Wanted>(const Wanted& wanted) {
            if constexpr (std::is_same_v<Wanted, command::Refuse>) {
                has_refused = true;
            } else if constexpr (std::is_void_v<decltype(surroundings_.run(wanted))>) {
                surroundings_.run(wanted);
            } else {
                next = surroundings_.run(wanted);
            }
        };
        for (const Command& wanted : commands) std::visit(run, wanted);
    }
    return !has_refused;
}

std::shared_ptr<const View> Driver::view() const {
    const std::lock_guard lock(mutex_);
    return manager_.view();
}

Standing Driver::standing() const {
    const std::lock_guard lock(mutex_);
    return manager_.standing();
}

}  // namespace ibweave
