// Seeded faults and their repairs, of which a few are open at any time.
#pragma once

#include "tests/manager/fake/fake_opensm.h"

namespace ibweave::fake {

ListFile list_of(const std::string& text);

class Mishaps {
public:
    Mishaps(FakeFabric& fabric, FakeOpensm& opensm, unsigned seed)
        : fabric_(fabric), opensm_(opensm), random_(seed) {}

    // Begins one, or ends one. Returns what happened.
    std::string next();
    void end_all();
    bool happens(double chance) { return std::bernoulli_distribution(chance)(random_); }

private:
    struct Mishap {
        std::string name;
        std::function<void()> end;
    };

    std::size_t pick(std::size_t count) { return random_() % count; }
    SwitchId other_switch();
    const Channel& any_link();
    Mishap unplugged(const std::string& name, const std::vector<CableId>& cables);
    Mishap hosts_down(std::size_t count);
    Mishap split();
    Mishap switch_down();
    Mishap ailment();
    Mishap drain();
    Mishap new_roles();
    Mishap unreadable_files();
    Mishap begin();
    void write_files();

    FakeFabric& fabric_;
    FakeOpensm& opensm_;
    std::mt19937 random_;
    std::vector<Mishap> open_;
    std::multiset<std::string> drained_, io_nodes_;
    unsigned reasons_unreadable_ = 0;
};

}  // namespace ibweave::fake
