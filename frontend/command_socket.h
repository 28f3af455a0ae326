// The Unix socket between the tool and the plugin: one line of request, and then lines of answer.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <thread>

namespace ibweave {

inline constexpr std::size_t kLongestSocketPath = 107;

class Connection {
public:
    // Nothing if that fails; errno then tells why. Throws Error on a path that is too long.
    static std::optional<Connection> to(const std::filesystem::path& socket);
    explicit Connection(int descriptor) : descriptor_(descriptor) {}
    Connection(Connection&& other) noexcept;
    Connection& operator=(Connection&&) = delete;
    ~Connection();

    int descriptor() const { return descriptor_; }
    // False if the other side has gone, or does not read.
    bool send_line(std::string line) const;
    // Nothing if the other side has gone, takes too long, or sends more than `most_bytes`.
    std::optional<std::string> read_line(std::chrono::seconds patience, std::size_t most_bytes);
    // Whether either side has closed it.
    bool has_ended() const;

private:
    int descriptor_;
    std::string unread_;
};

// Serves root and this process's own user, each client on a thread of its own.
class CommandSocket {
public:
    // It may throw, and must return soon once the connection has ended.
    using Handler = std::function<void(const std::string& request, const Connection& client)>;

    // Throws Error if it cannot listen there, or another process does.
    CommandSocket(std::filesystem::path path, Handler handler);
    CommandSocket(const CommandSocket&) = delete;
    CommandSocket& operator=(const CommandSocket&) = delete;
    ~CommandSocket();

private:
    struct Client {
        std::atomic<bool> is_done = false;
        std::jthread thread;
    };

    void accept_clients(const std::stop_token& stop) noexcept;
    void serve(Connection connection, const std::stop_token& stop) const noexcept;

    std::filesystem::path path_;
    Handler handler_;
    Connection listener_;
    std::list<Client> clients_;
    std::jthread thread_;  // last, so that it ends first
};

}  // namespace ibweave
