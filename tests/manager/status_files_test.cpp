#include "frontend/status_files.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/refusal.h"

namespace ibweave {
namespace {

TEST(StatusFromTheSocket, IsRefusedIfANumberDoesNotFitItsField) {
    nlohmann::json json = status_json(Status{});
    json["last_change"]["stages"] = 3;
    EXPECT_EQ(status_from(json, "socket").last_change.stages, 3);
    json["last_change"]["stages"] = 1e50;
    EXPECT_THAT(refusal([&] { status_from(json, "socket"); }), testing::HasSubstr("1e+50 is out of range"));
}

}  // namespace
}  // namespace ibweave
