#include <gtest/gtest.h>

#include "fabric/fabric.h"

namespace ibweave {
namespace {

template <class A, class B>
concept Comparable = requires(A a, B b) {
    a == b;
}
|| requires(A a, B b) {
    a < b;
};

template <class Id>
concept FindsASwitch = requires(const Fabric& fabric, Id id) {
    fabric.switches()[id];
};

TEST(Indices, OfTwoKindsDoNotMix) {
    EXPECT_FALSE((std::is_convertible_v<ChannelId, SwitchId>));
    EXPECT_FALSE((std::is_constructible_v<NodeId, EndpointId>));
    EXPECT_FALSE((std::is_convertible_v<unsigned, CableId>));
    EXPECT_TRUE((Comparable<SwitchId, SwitchId>));
    EXPECT_FALSE((Comparable<SwitchId, NodeId>));
    EXPECT_TRUE(FindsASwitch<SwitchId>);
    EXPECT_FALSE(FindsASwitch<NodeId>);
}

}  // namespace
}  // namespace ibweave
