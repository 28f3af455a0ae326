#include "tests/browser/chromium.h"

#include <unistd.h>

#include "base/error.h"

namespace ibweave {
namespace {

constexpr Seconds kPatience{60};

// It resolves no name, reaches no message bus, and writes nothing outside the folder.
Invocation chromium_in(const std::string& folder) {
    // The protocol wants descriptors 3 and 4.
    Invocation invocation{
        {"sh", "-c", R"(exec "$@" 3<&0 4>&1 </dev/null >&2)", "sh", "chromium", "--headless",
         "--remote-debugging-pipe", "--user-data-dir=profile", "--disable-gpu", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
         "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-smooth-scrolling",
         "--no-startup-window"},
        {{"HOME", folder},
         {"XDG_CONFIG_HOME", ""},
         {"XDG_CACHE_HOME", ""},
         {"TMPDIR", folder},
         {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
         {"DBUS_SYSTEM_BUS_ADDRESS", "disabled:"}}};
    // Chromium has no sandbox for root.
    if (geteuid() == 0) invocation.arguments.emplace_back("--no-sandbox");
    return invocation;
}

}  // namespace

Chromium::Chromium(const std::string& prelude) : process_(chromium_in(folder_.path()), folder_) {
    const nlohmann::json tab = call("Target.createTarget", {{"url", "about:blank"}});
    session_ = call("Target.attachToTarget", {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
    call("Emulation.setDeviceMetricsOverride",
         {{"width", 1280}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
    call("Page.enable", nlohmann::json::object());
    call("Page.addScriptToEvaluateOnNewDocument", {{"source", prelude}});
}

// It ends, with its helper processes, when its pipe closes.
Chromium::~Chromium() {
    try {
        process_.finish(kPatience);
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
    }
}

void Chromium::open(std::string_view page, const std::string& fragment) {
    const std::string name = fmt::format("page-{}.html", calls_);
    evaluate("document.readyState");  // so that the last page's events have all been read
    has_loaded_ = false;
    call("Page.navigate", {{"url", "file://" + folder_.write(name, page).string() + fragment}});
    while (!has_loaded_) next_message();
}

nlohmann::json Chromium::call(const std::string& method, const nlohmann::json& parameters) {
    nlohmann::json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) request["sessionId"] = session_;
    process_.send(request.dump() + '\0');
    nlohmann::json answer = next_message();
    while (answer.value("id", 0U) != calls_) answer = next_message();
    if (answer.contains("error")) throw Error("{}: {}", method, answer["error"].dump());
    return answer["result"];
}

nlohmann::json Chromium::evaluate(const std::string& expression) {
    nlohmann::json answer = call(
        "Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
    if (answer.contains("exceptionDetails")) throw Error("{}: {}", expression, answer["result"].dump());
    return answer["result"]["value"];
}

nlohmann::json Chromium::next_message() {
    std::string unread;
    const auto is_whole = [&] { return unread.find('\0') != std::string::npos; };
    wait_until(
        [&] {
            unread = process_.output(bytes_read_);
            return is_whole() || !process_.running();
        },
        kPatience);
    if (!is_whole())
        throw Error("chromium does not answer; tools/test.sh installs it. It said:\n{}", process_.errors());
    unread.resize(unread.find('\0'));
    bytes_read_ += unread.size() + 1;
    nlohmann::json message = nlohmann::json::parse(unread);
    has_loaded_ |= message.value("method", "") == "Page.loadEventFired";
    return message;
}

}  // namespace ibweave
