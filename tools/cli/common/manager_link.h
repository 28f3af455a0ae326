// The tool's side of the plugin's socket.
#pragma once

#include <filesystem>
#include <functional>

#include "base/error.h"
#include "frontend/desk_messages.h"
#include "manager/status.h"
#include "tools/cli/common/command.h"

namespace ibweave {

// No manager listens, or it does not answer.
class NoManager : public Error {
public:
    using Error::Error;
};

void add_socket_option(CLI::App& arguments, std::string& path);

// Those in OpenSM's cache that take a connection from this user.
std::vector<std::filesystem::path> live_sockets();
// `given` or, if that is empty, the only live one. Throws Error if there are several.
std::filesystem::path socket_to_use(const std::string& given);

// Returns the last answer, and passes a preview before it to `on_preview`.
DeskAnswer ask_manager(const std::filesystem::path& socket, const DeskRequest& request,
                       const std::function<void(const DeskAnswer&)>& on_preview = {});

// With '?' for all that could steer a terminal.
std::string plain(std::string text);

Status ask_status(const std::string& given_socket);

}  // namespace ibweave
