// OpenSM's queue of management packets: posts requests, and waits for their replies. Only for the sweeper's
// thread.
#pragma once

#include <mutex>
#include <set>
#include <span>

#include "manager/packet.h"
#include "plugin/opensm_api.h"

namespace ibweave {

class Wire {
public:
    using Request = std::tuple<Guid, ib_net16_t, std::uint32_t>;  // node, attribute and modifier

    // OpenSM ends its dispatcher before its plugins, so no callback outlives this.
    explicit Wire(osm_opensm_t& osm);

    osm_opensm_t& osm() const { return osm_; }

    // These two need OpenSM's lock. `data` is empty for a Get.
    void post(const osm_switch_t& at, ib_net16_t attribute, std::uint32_t modifier,
              std::span<const std::uint8_t> data, const std::optional<DirectedPath>& path = std::nullopt);
    osm_dr_path_t from_own_port(const DirectedPath& path) const;

    // The replies need OpenSM's lock, so the caller must not have it. With `ends_at_silence`, what is still
    // queued when the replies stop is not sent. False if opensm is ending.
    bool await_replies(bool ends_at_silence = false);
    // The requests since the last call that were not made, not sent or not answered.
    std::set<Request> take_silent();

private:
    static void on_failure(void* context, void* request) noexcept;
    void note_silence(const Request& request) noexcept;
    bool await_silence();
    void withdraw_queued();

    osm_opensm_t& osm_;
    cl_disp_msgid_t failure_message_ = OSM_MSG_MAX;
    std::mutex mutex_;
    std::set<Request> silent_;
};

}  // namespace ibweave
