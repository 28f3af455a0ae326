#include "plugin/order_box.h"

#include "frontend/manager_files.h"
#include "plugin/requests.h"

namespace ibweave {

void OrderBox::listen(const std::string& given_path) {
    if (std::exchange(has_tried_, true)) return;
    const Guid port = guid_from(osm_.subn.sm_port_guid);
    const std::filesystem::path path =
        given_path.empty() ? manager_file(port, kSocketEnding).string() : with_port_guid(given_path, port);
    try {
        socket_.emplace(path, [this](const std::string& request, const Connection& client) {
            desk_.serve(request, client);
        });
        board_.note_socket(absolute(path).lexically_normal());
    } catch (const std::exception& failure) {
        const std::string warning = fmt::format("takes no commands: {}", failure.what());
        board_.warn("the plugin " + warning);
        log_.write({"warning: " + warning, true});
    }
}

Status OrderBox::status() {
    board_.await_observed();
    return board_.status();
}

void OrderBox::give(Order order) {
    const std::lock_guard lock(mutex_);
    order_ = std::move(order);
    ask_for_routing(osm_);
}

std::optional<Order> OrderBox::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(order_, std::nullopt);
}

}  // namespace ibweave
