// The one loop that runs a Manager: it carries out the commands, and feeds their answers back.
#pragma once

#include <mutex>

#include "manager/manager.h"

namespace ibweave {

// OpenSM with its switches, or a fake of them.
class Surroundings {
public:
    virtual ~Surroundings() = default;

    virtual Time now() const = 0;
    // Before the commands that come with that state.
    virtual void publish(Standing standing) = 0;

    virtual event::Replies run(const command::Exchange& exchange) = 0;
    // It raises TreeWanted for each group.
    virtual event::MulticastSent run(const command::SendMulticast& send) = 0;
    virtual void run(const command::WriteTree& tree) = 0;
    virtual void run(const command::AskSweep& ask) = 0;
    virtual void run(const command::WakeAt& wake) = 0;
    virtual void run(const command::Store& store) = 0;
    virtual void run(const command::StoreDrains& store) = 0;
    virtual void run(const command::Record& record) = 0;
    virtual void run(const command::Log& log) = 0;
};

// Only Timer may come from another thread than the rest.
class Driver {
public:
    Driver(Manager manager, Surroundings& surroundings)
        : manager_(std::move(manager)), surroundings_(surroundings) {}

    // Returns when the manager wants nothing more. False if it has refused.
    bool handle(Event event);

    std::shared_ptr<const View> view() const;
    Standing standing() const;

private:
    mutable std::mutex mutex_;  // never held while a command runs
    Manager manager_;
    Surroundings& surroundings_;
};

}  // namespace ibweave
