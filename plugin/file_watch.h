// Notices when the drain, jobs or traffic file has changed since it was read, and asks for a routing.
#pragma once

#include "frontend/errand.h"
#include "frontend/options.h"
#include "plugin/alarm.h"
#include "plugin/status_board.h"

namespace ibweave {

class FileWatch {
public:
    FileWatch(osm_opensm_t& osm, const Options& options, StatusBoard& board);

    // What the reader is to call just before it reads. That owns all it uses, and may wait for a hung mount.
    std::function<void()> before_reading();

private:
    struct Stamps {
        std::mutex mutex;
        std::optional<std::string> as_read;
    };

    void look() noexcept;

    osm_opensm_t& osm_;
    StatusBoard& board_;
    std::vector<std::string> paths_;
    std::shared_ptr<Stamps> stamps_ = std::make_shared<Stamps>();

    // The thread's own.
    Errand<std::string> looking_;
    std::optional<std::string> last_seen_;
    Alarm alarm_{[this] { look(); }};
};

}  // namespace ibweave
