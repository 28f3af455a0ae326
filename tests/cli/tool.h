// Runs the built `ibweave` in a scratch folder.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/folders/tables_file.h"
#include "process/process.h"
#include "tests/analysis/routed.h"

namespace ibweave {

class Tool : public testing::Test {
protected:
    Outcome run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), IBWEAVE_BINARY_DIR "/ibweave");
        Process process({std::move(arguments)}, folder_);
        return process.finish();
    }

    // What it printed, after checking its exit code.
    std::string printed(int status, const std::vector<std::string>& arguments) const {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, status) << outcome.output << outcome.errors;
        return status == 2 ? outcome.errors : outcome.output;
    }

    nlohmann::json json(int status, std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        return nlohmann::json::parse(printed(status, arguments));
    }

    void save(const std::string& name, const Routed& routed) const {
        write_tables(folder_.path() / name, routed.fabric, routed.tables);
    }

    ScratchFolder folder_;
};

}  // namespace ibweave
