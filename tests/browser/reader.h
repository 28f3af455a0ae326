// A person at the report page, with a mouse and a keyboard. Any error in the page's script fails the test.
#pragma once

#include <gmock/gmock.h>

#include "report/page/page.h"
#include "tests/analysis/routed.h"
#include "tests/browser/chromium.h"

namespace ibweave::report {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

// Arguments named `element` are JavaScript expressions, which may use the functions of reader.cpp's prelude.
class Reader : public testing::Test {
protected:
    void TearDown() override;

    static Chromium& browser();
    static void open(const Routed& routed);
    static void open(const Routed& before, const Routed& after);

    static nlohmann::json value(const std::string& expression) { return browser().evaluate(expression); }
    // Of each element that matches.
    static std::vector<std::string> texts(const std::string& selector);
    static std::string text(const std::string& selector);

    static void click(const std::string& element);
    static void hover(const std::string& element);
    // A character, or a name such as "Enter".
    static void press(const std::string& key);
    // Replaces what the first search box holds.
    static void find(const std::string& query);
    static void go_back();
};

// Labels each switch port N as "1/N/1", and gives every cable the rate 4xNDR.
FabricPlan modern(FabricPlan plan);

}  // namespace ibweave::report
