// Takes a Manager through OpenSM's sweeps on a fake fabric, with the real Driver. It only sends and tells;
// all decisions are the manager's.
#pragma once

#include <functional>

#include "manager/driver.h"
#include "tests/manager/fake/fake_fabric.h"

namespace ibweave::fake {

// Thrown from a hook, it ends the manager where it stands.
struct Killed {};

struct OpensmSetup {
    std::string engine = "weave";
    bool qos = false;
    bool has_multicast = false;
    double trap_trouble = 0;  // the chance of each: that a trap is lost, late or repeated, or one is false
    RouteOptions routing{.threads = 1};
    SendingOptions sending{};
    FlapLimits flaps{};
    unsigned tenants = 0;
};

class FakeOpensm final : public Surroundings {
public:
    FakeOpensm(FakeFabric& fabric, OpensmSetup given, unsigned seed);

    // A new manager, which finds the stored routing state or not.
    void restart(bool keeps_state);
    void sweep();
    // The part of a sweep before discovery.
    void begin_sweep();
    // Sweeps for as long as the manager asks to within that time. Returns how often it did.
    unsigned run_for(std::chrono::seconds time);
    void let_pass(std::chrono::seconds time) { now_ += time; }
    void tell(Event event) { driver_->handle(std::move(event)); }

    const Standing& standing() const { return standing_; }
    Status status() { return composer_.compose(standing_, now_, epoch_seconds()); }
    std::int64_t epoch_seconds() const;
    std::shared_ptr<const View> view() const { return driver_->view(); }
    // Whether the fabric has changed since the last discovery.
    bool is_outdated() const { return discovered_version_ != fabric_.version(); }
    std::vector<EndpointId> members_of(Lid group) const;

    OpensmSetup setup;
    OperatorFiles files;  // as the next sweep will read them
    std::string log;
    std::vector<ChangeRecord> history;
    // If set, the engine is a guarded one, and these are its tables.
    std::function<ForwardingTables(const Fabric&)> guarded;
    std::size_t packets = 0;
    std::vector<command::Exchange> exchanges;  // of this sweep
    std::size_t timeouts = 0;                  // of this sweep: exchanges that met silence
    // The last is called after each packet that may have changed what a switch forwards.
    std::function<void()> before_healing = [] {}, after_discovery = [] {}, after_packet = [] {};

    Time now() const override { return now_; }
    void publish(Standing standing) override { standing_ = std::move(standing); }
    event::Replies run(const command::Exchange& exchange) override;
    event::MulticastSent run(const command::SendMulticast& send) override;
    void run(const command::WriteTree& tree) override;
    void run(const command::AskSweep&) override { is_sweep_asked_ = true; }
    void run(const command::WakeAt& wake) override { alarm_ = wake.time; }
    void run(const command::Store& store) override { stored_ = store; }
    void run(const command::StoreDrains& store) override { stored_drains_ = store.record; }
    void run(const command::Record& record) override { history.push_back(record.change); }
    void run(const command::Log& lines) override;

private:
    Reply send(const Packet& packet);
    std::vector<CableId> inactive_in(const Fabric& found) const;
    event::Discovered discovered(const Fabric& found) const;
    std::vector<std::pair<Packet, Reply>> send_view();
    std::vector<Lid> groups() const;
    std::vector<Guid> send_trees(const command::SendMulticast& send, unsigned tries);
    std::vector<Trap> take_traps();

    FakeFabric& fabric_;
    std::mt19937 random_, trap_random_;
    std::vector<Trap> late_traps_;
    Time now_ = Time(std::chrono::hours(1));
    std::optional<Driver> driver_;
    Standing standing_;
    StatusComposer composer_;
    std::optional<command::Store> stored_;
    DrainRecord stored_drains_;
    bool is_first_sweep_ = true;
    bool is_sweep_asked_ = false;
    std::optional<Time> alarm_;
    unsigned discovered_version_ = 0;
    std::map<Guid, std::map<Lid, std::set<Port>>> trees_;  // OpenSM's copy
};

}  // namespace ibweave::fake
