// The tool, as an operator runs it on the subnet manager's host.
#pragma once

#include "base/error.h"
#include "tests/e2e/tools.h"

namespace ibweave {

// It finds the socket by itself, and reaches the fabric from `host`.
inline Outcome operate(const Ibsim& sim, const Opensm& sm, std::vector<std::string> arguments,
                       const std::string& host = "") {
    arguments.insert(arguments.begin(), built_file("ibweave"));
    const Invocation tool{arguments, {{"OSM_CACHE_DIR", sm.folder().path()}}};
    return arguments[1] == "undrain" ? sim.run_client(tool, host) : Process(tool, sm.folder()).finish();
}

inline nlohmann::json operate_json(const Ibsim& sim, const Opensm& sm, std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = operate(sim, sm, std::move(arguments));
    return outcome.output.empty() ? nlohmann::json::object() : nlohmann::json::parse(outcome.output);
}

// The first answer of `ibweave status` that has that value. Throws Error after 30 seconds.
inline nlohmann::json status_with(const Ibsim& sim, Opensm& sm, const std::string& pointer,
                                  const nlohmann::json& value) {
    nlohmann::json status;
    const auto has_it = [&] {
        status = operate_json(sim, sm, {"status"});
        return status.value(nlohmann::json::json_pointer(pointer), nlohmann::json()) == value;
    };
    if (!wait_until(has_it, Seconds(30)))
        throw Error("the status never had {} = {}: {} {}", pointer, value.dump(), status.dump(), sm.log());
    return status;
}

MATCHER_P2(Ends, code, words, "") {
    *result_listener << arg.status << ": " << arg.output << arg.errors;
    return arg.status == code && testing::Value(arg.output + arg.errors, testing::ContainsRegex(words));
}

}  // namespace ibweave
