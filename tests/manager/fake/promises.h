// Watches a manager on a fake fabric, and throws std::logic_error at the first promise that it breaks.
#pragma once

#include "tests/manager/fake/fake_opensm.h"
#include "tests/manager/fake/inspection.h"

namespace ibweave::fake {

class Promises {
public:
    // It hooks itself into `opensm`.
    Promises(const FakeFabric& fabric, FakeOpensm& opensm);

    // No loop; no pair goes dark that need not; and the status claims nothing while tables change.
    void check_packet();
    // The status is true.
    void check_status();
    // A pair that the switches which listen can serve, with the entries of those that do not. Empty if none
    // is lost.
    std::string unserved_pair() const;
    // Of a fabric without faults.
    void check_settled();

    std::uint64_t lost_pairs() const;

    // Sweeps in which pairs went dark because a lost route or a loop left no other way.
    unsigned dark_sweeps = 0;
    // Sweeps with a loop that the manager could not have known of, or could not end before OpenSM activated
    // it.
    unsigned blind_sweeps = 0;

    // Sweeps that began with a healing.
    unsigned healed_sweeps = 0;

private:
    void take_stock();
    void check_healing();
    void note_progress();
    bool is_in_sight(SwitchId at) const;
    bool listens(SwitchId at) const { return fabric_.at(at).ailment == Ailment::None; }
    void check_loop(const std::vector<SwitchId>& loop, const char* kind);
    void check_dark(const Arrivals& now);
    void check_no_lossless_candidate();

    const FakeFabric& fabric_;
    FakeOpensm& opensm_;
    bool is_in_mid_change_ = false;  // it outlasts a manager that is killed
    std::optional<Time> last_healing_;
    // At the start of the sweep, and again after its discovery.
    unsigned version_ = 0;
    Arrivals at_start_;
    std::vector<unsigned> senders_;
    bool had_loop_ = false, was_cut_short_ = false;
    bool has_gone_dark_ = false, has_been_blind_ = false;
};

}  // namespace ibweave::fake
