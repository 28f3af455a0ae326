#include "sim/lid_map.h"

#include <gtest/gtest.h>

#include <map>

#include "sim/quick_random.h"

namespace ibweave::sim {
namespace {

TEST(LidMap, KeepsWhatAMapKeeps) {
    LidMap<unsigned> quick;
    std::map<Lid, unsigned> plain;
    QuickRandom random(1);
    for (unsigned step = 0; step < 20'000; ++step) {
        const auto lid = static_cast<Lid>(1 + random.below(300));
        ASSERT_EQ(quick.find(lid) != nullptr, plain.contains(lid));
        ASSERT_EQ(quick.find_or_add(lid, step), plain.try_emplace(lid, step).first->second);
        if (random.below(2) == 0) quick.erase(plain.extract(lid).key());
        if (step % 999 != 0) continue;
        quick.erase_if([](unsigned value) { return value % 3 == 0; });
        std::erase_if(plain, [](const auto& each) { return each.second % 3 == 0; });
        ASSERT_EQ(quick.size(), plain.size());
    }
}

}  // namespace
}  // namespace ibweave::sim
