#include "frontend/command_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/printable.h"

namespace ibweave {
namespace {

constexpr std::size_t kMostClients = 32, kLongestRequest = 1 << 20;
constexpr std::chrono::seconds kPatienceWithClients(2);

sockaddr_un address_of(const std::filesystem::path& path) {
    sockaddr_un address{AF_UNIX, {}};
    static_assert(kLongestSocketPath < sizeof(address.sun_path));
    if (path.native().size() > kLongestSocketPath)
        throw Error(
            "{} is longer than the {} bytes that a socket's path may have; give a shorter one with --socket",
            printable(path.string()), kLongestSocketPath);
    path.native().copy(address.sun_path, path.native().size());
    return address;
}

// Connecting waits no longer than sending does.
void limit_sending(const Connection& connection) {
    const timeval patience{kPatienceWithClients.count(), 0};
    setsockopt(connection.descriptor(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
}

bool is_trusted(const Connection& client) {
    ucred peer{};
    socklen_t size = sizeof(peer);
    return getsockopt(client.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == 0 || peer.uid == geteuid());
}

Connection listener_at(const std::filesystem::path& path) {
    const sockaddr_un address = address_of(path);
    const std::string name = printable(path.string());
    if (Connection::to(path))
        throw Error("another opensm listens on {}; put %g, the port's GUID, in --socket", name);
    std::error_code ignored;
    if (is_socket(path, ignored)) remove(path, ignored);
    Connection listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    // Nobody can connect before listen(), so the mode is set in time.
    if (listener.descriptor() < 0 ||
        bind(listener.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 ||
        chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || listen(listener.descriptor(), kMostClients) != 0)
        throw Error("cannot listen on {}: {}; give another path with --socket", name,
                    std::generic_category().message(errno));
    return listener;
}

}  // namespace

std::optional<Connection> Connection::to(const std::filesystem::path& socket_path) {
    const sockaddr_un address = address_of(socket_path);
    Connection connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (connection.descriptor() < 0) return std::nullopt;
    limit_sending(connection);
    if (connect(connection.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
        return std::nullopt;
    return connection;
}

Connection::Connection(Connection&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), unread_(std::move(other.unread_)) {}

Connection::~Connection() {
    const int cause = errno;
    if (descriptor_ >= 0) close(descriptor_);
    errno = cause;
}

bool Connection::send_line(std::string line) const {
    line += '\n';
    for (std::string_view left = line; !left.empty();) {
        const ssize_t sent = send(descriptor_, left.data(), left.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        left.remove_prefix(std::max<ssize_t>(sent, 0));
    }
    return true;
}

std::optional<std::string> Connection::read_line(std::chrono::seconds patience, std::size_t most_bytes) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + patience;
    while (unread_.find('\n') == std::string::npos) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()).count();
        if (left <= 0 || unread_.size() > most_bytes) return std::nullopt;
        pollfd wanted{descriptor_, POLLIN, 0};
        if (poll(&wanted, 1, static_cast<int>(left)) <= 0) continue;
        std::array<char, 65536> bytes{};
        const ssize_t count = recv(descriptor_, bytes.data(), bytes.size(), 0);
        if (count <= 0) return std::nullopt;
        unread_.append(bytes.data(), count);
    }
    std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    return line;
}

bool Connection::has_ended() const {
    pollfd state{descriptor_, 0, 0};
    return poll(&state, 1, 0) > 0;
}

CommandSocket::CommandSocket(std::filesystem::path path, Handler handler)
    : path_(std::move(path)),
      handler_(std::move(handler)),
      listener_(listener_at(path_)),
      thread_([this](const std::stop_token& stop) { accept_clients(stop); }) {}

CommandSocket::~CommandSocket() {
    unlink(path_.c_str());
}

void CommandSocket::accept_clients(const std::stop_token& stop) noexcept {
    constexpr std::chrono::milliseconds kPauseAfterFailure(100);
    const std::stop_callback wake(stop, [this] { shutdown(listener_.descriptor(), SHUT_RDWR); });
    while (!stop.stop_requested()) {
        Connection connection(accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
        if (connection.descriptor() < 0 && !stop.stop_requested())
            std::this_thread::sleep_for(kPauseAfterFailure);
        clients_.remove_if([](const Client& client) { return client.is_done || !client.thread.joinable(); });
        if (!is_trusted(connection) || clients_.size() >= kMostClients) continue;
        try {
            Client& client = clients_.emplace_back();
            client.thread = std::jthread(
                [this, &client, own = std::move(connection)](const std::stop_token& ending) mutable {
                    serve(std::move(own), ending);
                    client.is_done = true;
                });
        } catch (const std::exception&) {
            continue;  // without a thread, the client finds its connection closed
        }
    }
}

void CommandSocket::serve(Connection connection, const std::stop_token& stop) const noexcept {
    const std::stop_callback wake(stop, [&] { shutdown(connection.descriptor(), SHUT_RDWR); });
    limit_sending(connection);
    try {
        if (const std::optional<std::string> request =
                connection.read_line(kPatienceWithClients, kLongestRequest))
            handler_(*request, connection);
    } catch (const std::exception&) {
        return;  // likewise
    }
}

}  // namespace ibweave
