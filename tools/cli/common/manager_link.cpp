#include "tools/cli/common/manager_link.h"

#include <algorithm>
#include <cerrno>

#include "base/printable.h"
#include "formats/opensm_cache.h"
#include "frontend/command_socket.h"
#include "frontend/manager_files.h"
#include "frontend/status_files.h"

namespace ibweave {

void add_socket_option(CLI::App& arguments, std::string& path) {
    arguments.add_option("--socket", path, "The plugin's socket (default: the only one in OpenSM's cache)")
        ->type_name("FILE");
}

std::vector<std::filesystem::path> live_sockets() {
    std::vector<std::filesystem::path> sockets = manager_files(kSocketEnding);
    std::erase_if(sockets, [](const std::filesystem::path& socket) {
        return socket.native().size() > kLongestSocketPath || !Connection::to(socket);
    });
    return sockets;
}

std::filesystem::path socket_to_use(const std::string& given) {
    if (!given.empty()) return given;
    std::vector<std::filesystem::path> sockets = live_sockets();
    if (sockets.size() > 1) {
        std::vector<std::string> names;
        names.reserve(sockets.size());
        for (const std::filesystem::path& socket : sockets) names.push_back(printable(socket.string()));
        throw Error("this host has several subnet managers; give --socket with one of {}",
                    fmt::join(names, ", "));
    }
    // Connecting to it tells why it is not live.
    if (sockets.empty()) sockets = manager_files(kSocketEnding);
    if (sockets.empty())
        throw Error(
            "no opensm with the plugin has a socket in {}; run this on the subnet manager's host, or give "
            "--socket",
            printable(opensm_cache_folder().string()));
    return sockets.front();
}

DeskAnswer ask_manager(const std::filesystem::path& socket, const DeskRequest& request,
                       const std::function<void(const DeskAnswer&)>& on_preview) {
    constexpr std::size_t kLongestAnswer = 64 << 20;
    constexpr unsigned kSlackSeconds = 15;
    const std::string name = printable(socket.string());
    std::optional<Connection> connection = Connection::to(socket);
    if (!connection && errno == ECONNREFUSED)
        throw NoManager("the opensm that listened on {} has ended; start it again", name);
    if (!connection) {
        throw Error("cannot connect to {}: {}; {}", name, std::generic_category().message(errno),
                    errno == EACCES ? "run this as root, or as opensm's user"
                                    : "check that opensm runs, and its --socket");
    }
    connection->send_line(json_text(request));
    while (const std::optional<std::string> line =
               connection->read_line(std::chrono::seconds(request.timeout + kSlackSeconds), kLongestAnswer)) {
        DeskAnswer answer = nlohmann::json::parse(*line).get<DeskAnswer>();
        if (answer.kind != DeskAnswer::Kind::Preview) return answer;
        if (on_preview) on_preview(answer);
    }
    throw NoManager("opensm gave no answer on {}; check that it runs, and that this user is root or its own",
                    name);
}

Status ask_status(const std::string& given_socket) {
    return status_from(ask_manager(socket_to_use(given_socket), {.command = "status", .timeout = 0}).result,
                       "the answer");
}

std::string plain(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
    return text;
}

}  // namespace ibweave
