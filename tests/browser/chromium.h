// One tab of a headless Chromium, 1280 by 800, driven through the DevTools protocol over a pipe.
#pragma once

#include <nlohmann/json.hpp>

#include "process/process.h"

namespace ibweave {

class Chromium {
public:
    // `prelude` is a script that runs first in each page.
    explicit Chromium(const std::string& prelude);
    ~Chromium();
    Chromium(const Chromium&) = delete;
    Chromium& operator=(const Chromium&) = delete;

    // Returns once the page has loaded. `fragment` is empty, or starts with #.
    void open(std::string_view page, const std::string& fragment = "");
    // Each throws Error on a refusal or an exception. evaluate() waits for a promise.
    nlohmann::json call(const std::string& method, const nlohmann::json& parameters);
    nlohmann::json evaluate(const std::string& expression);

private:
    nlohmann::json next_message();

    ScratchFolder folder_;
    Process process_;
    std::string session_;
    std::size_t bytes_read_ = 0;
    unsigned calls_ = 0;
    bool has_loaded_ = false;
};

}  // namespace ibweave
