#include "fabric/rails.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sketch.h"

namespace ibweave {
namespace {

// Servers gpu0 to gpu7, with mlx5_0 on leaf R0, mlx5_1 on R1, mlx5_4 on R2 and mlx5_5 on R3.
class Rails : public testing::Test {
protected:
    Rails() {
        for (unsigned server = 0; server < 8; ++server) add(fmt::format("gpu{}", server), {0, 1, 4, 5});
    }
    void add(const std::string& server, const std::vector<unsigned>& devices) {
        for (const unsigned device : devices)
            sketch.adapter(fmt::format("{} mlx5_{}", server, device),
                           fmt::format("R{}", device < 2 ? device : device - 2));
    }
    std::vector<std::string> short_of_rails() const {
        std::vector<std::string> names;
        for (const InferredServer& server : infer_servers(sketch.build())) {
            if (server.lacks_a_rail()) names.push_back(server.name);
        }
        return names;
    }
    std::size_t crossed() const {
        const Fabric fabric = sketch.build();
        return find_crossed_rails(fabric, infer_servers(fabric)).size();
    }

    Sketch sketch;
};

TEST_F(Rails, AreMissedOnlyInServersOfTheSameKind) {
    add("gpu8", {0, 1, 5});
    add("gpu9", {1});
    add("storage1", {0, 1});
    add("login", {0});
    add("localhost", {0, 1, 4});
    EXPECT_THAT(short_of_rails(), testing::ElementsAre("gpu8", "gpu9"));
    EXPECT_EQ(crossed(), 0);
}

TEST_F(Rails, AreNotMissedWhereManyAreBuiltWithFewer) {
    for (unsigned server = 10; server < 16; ++server) add(fmt::format("gpu{}", server), {0});
    EXPECT_THAT(short_of_rails(), testing::IsEmpty());
}

TEST_F(Rails, GoByTheirOrderWhateverTheDevicesAreCalled) {
    for (unsigned rail = 0; rail < 4; ++rail) {
        sketch.adapter(fmt::format("new HCA-{}", rail + 1), fmt::format("R{}", rail));
        sketch.adapter(fmt::format("odd HCA-{}", rail + 1), fmt::format("R{}", rail < 2 ? 1 - rail : rail));
    }
    EXPECT_EQ(crossed(), 2);
}

TEST_F(Rails, CannotBeCrossedWhereAServerHasOneLeaf) {
    sketch = {};
    for (unsigned adapter = 0; adapter < 32; ++adapter)
        sketch.adapter(fmt::format("n{} mlx5_{}", adapter / 4, adapter % 4),
                       fmt::format("L{}", adapter / 16));
    EXPECT_EQ(crossed(), 0);
}

}  // namespace
}  // namespace ibweave
