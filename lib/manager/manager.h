// All decisions of the subnet manager, as one state machine: events in, commands out. It has no thread,
// clock, file or OpenSM type, so tests run it against a fake fabric. docs/architecture.md has its phases.
#pragma once

#include "manager/chooser.h"
#include "manager/delivery.h"
#include "manager/multicast_trees.h"
#include "manager/port_survey.h"
#include "manager/status.h"
#include "manager/suspects.h"
#include "pipeline/healer.h"

namespace ibweave {

// What OpenSM's callbacks answer from. It never changes, so any thread may use it.
struct View {
    std::shared_ptr<const RoutedFabric> target;
    // What OpenSM itself is to send: the tables in force, from which our stages go on. Unset for the
    // target's.
    std::optional<Tables> start{};
    Hindrances hindrances{};        // OpenSM is to send no table to the fixed switches
    bool has_guessed_maps = false;  // of such a switch, and they bear on credit loops
    bool has_unknowns = false;      // such maps, or entries in doubt

    const Tables& to_send() const { return start ? *start : target->routing.tables; }
};

class Manager {
public:
    Manager(const RouteOptions& routing, const SendingOptions& sending, const FlapLimits& flaps)
        : sending_(sending), chooser_(routing, flaps) {}

    // The commands are to be carried out in their order. Only the last can be one that has an answer.
    std::vector<Command> on(Event event, Time now);

    // Null until tables have been chosen.
    std::shared_ptr<const View> view() const { return view_; }
    Standing standing() const;

private:
    enum class Errand : std::uint8_t { Reads, Tests, Blanks, Resends, Stage, Marks };

    // The way from the tables in force to the View's target.
    struct Change {
        Time began;
        const UpdatePlan* plan = nullptr;  // of the target; null if there is nothing to stage
        std::size_t next_stage = 0;
        std::size_t stages_sent = 0;
        std::vector<Packet> resends{};
        bool is_held_back = false;  // until the first sweep is over
        bool is_sweep_over = false;
        bool is_reached = false;
        bool has_marked = false;  // the drained ports, in their switches
        bool needs_sweep = false;
        bool has_yielded = false;         // to another sweep, with all that was sent acknowledged
        std::vector<CableId> inactive{};  // at the end of the sweep
        std::optional<Guid> without_vl_table{};
        std::string purpose{};
        std::shared_ptr<const RoutedFabric> from{};  // the target before
        std::optional<Time> first_trap{};
    };

    // From a trap until discovery may begin.
    struct Healing {
        enum class Step : std::uint8_t {
            Probing,
            CuttingTrees,
            Writing,
            FindingPaths,
            PruningTrees,
            GrowingTrees
        };

        std::shared_ptr<const RoutedFabric> damaged;
        PortSurvey survey;
        Time first_trap = Time::max();
        Step step = Step::Probing;
        std::optional<Cure> cure{};
        std::size_t cured = 0;  // how many of the lost cables it is for
        std::size_t next_stage = 0;
        std::size_t blocks = 0;
        std::vector<Packet> round{};
    };

    void on(const event::SweepStarted& start);
    void on(event::FilesRead& read);
    void on(event::Ordered& ordered);
    void on(event::MeasuresChosen& chosen);
    void on(const event::Discovered& found);
    void on(const event::RouteNow& now);
    void on(const event::MaySend& sent);
    void on(const event::LinksActive& end);
    void on(const event::BecameStandby&);
    void on(const event::OtherEngineRouted& other);
    void on(const event::TreeWanted& wanted);
    void on(const event::Timer&);
    void on(const event::StepFailed& failed);
    void on(const event::Replies& answer);
    void on(const event::MulticastSent& sent);

    // In healing.cpp.
    std::shared_ptr<const RoutedFabric> tables_in_force() const;
    void prepare_healing();
    void note(const std::vector<Trap>& traps);
    void begin_healing();
    void heal_on();
    bool probe();
    bool find_cure();
    void write_cure();
    void record_healing();
    void adopt_cure();
    void send_trees_by_survey();
    void take_healing_replies(const event::Replies& answer);
    void take_healing_trees(const event::MulticastSent& sent);
    void leave_to_sweep(const std::string& cause);
    void end_healing();

    void enter(Phase phase);
    void forget_the_switches();
    void deliver(Errand errand, const std::vector<Packet>& packets);
    void send_round(unsigned pause_ms = 0);
    void end_errand();
    void set_out_for(const Target& target, std::optional<InForce> held);
    void go_on();
    bool send_next_stage();
    void arrive();
    void halt(const std::string& cause);
    void record_change(const char* outcome);
    void store_drains();
    std::string loose_end() const;
    void conclude();
    void ask_for_sweep(std::optional<std::chrono::seconds> after);
    void log(std::string text, bool is_error = false);

    SendingOptions sending_;
    Phase phase_ = Phase::Standby;
    Time since_{};
    std::string waiting_for_;

    Installed installed_;
    Lid coming_top_ = kNoLid;  // up to which this sweep blanks the switches
    Suspects suspects_;
    MulticastTrees trees_;
    Chooser chooser_;

    std::shared_ptr<const View> view_;
    std::optional<Change> change_;
    Errand errand_ = Errand::Reads;
    Delivery delivery_;
    bool is_sweep_due_ = false;  // as the last replies told
    unsigned unsettled_sweeps_ = 0;

    Guid own_port_{};
    std::map<Lid, Time> traps_;                  // the first of each switch that is not looked into yet
    std::shared_ptr<const RoutedFabric> quiet_;  // what the switches hold, if that can be healed
    std::shared_ptr<const Healer> healer_;       // it may be of an earlier target
    std::optional<Healing> healing_;
    unsigned healings_ = 0;           // in this sweep
    std::optional<Time> first_trap_;  // since the last routing, unless its fault is healed
    DrainRecord stored_drains_;

    // For the status alone.
    std::vector<std::pair<std::string, std::string>>
        refusals_;  // engine and reason, in the order of the list
    std::string other_engine_;
    std::vector<CableId> suppressed_;
    std::optional<Time> last_routed_;
    LastChange last_change_;
    LastHealing last_healing_;
    bool has_lost_cables_ = false;

    // Of the event in hand.
    Time now_{};
    std::vector<Command> commands_;
};

}  // namespace ibweave
