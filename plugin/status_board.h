// All that the threads of the plugin have to tell, and the status that follows from it. Safe from any thread.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>

#include "manager/status.h"
#include "plugin/opensm_api.h"

namespace ibweave {

class StatusBoard {
public:
    explicit StatusBoard(osm_opensm_t& osm) : osm_(osm) {}

    // Before any other thread uses the board. It is called after each piece of news.
    void tell_news_to(std::function<void()> listener) { listener_ = std::move(listener); }

    void publish(Standing standing);
    void publish(const Status::Control& control);
    void publish(Alternative alternative);
    // Another engine's tables have been copied, and then judged. Without a target, that has failed.
    void expect_observed();
    void publish_observed(Standing observed);
    // Empty while the engine in use is guarded, or is not to be.
    void note_unguarded(std::string reason);
    void note_socket(std::string path);
    // False if it is not news.
    bool warn(std::string warning);

    // Looks for the news of which OpenSM raises no event. Returns a count of all news.
    std::uint64_t look_round();
    Standing standing();
    Status status();
    // Until the tables last copied are judged, but not for long.
    void await_observed();

private:
    template <class Change>
    void change(const Change& apply);
    void look_at_opensm();
    void look_at_sweeper();
    Standing merged_standing() const;

    osm_opensm_t& osm_;
    std::function<void()> listener_ = [] {};

    std::mutex mutex_;
    std::uint64_t news_ = 0;
    Standing standing_, observed_;
    unsigned unjudged_ = 0;
    std::condition_variable is_judged_;
    Alternative alternative_;
    Status::Control control_;
    std::string unguarded_, socket_;
    std::set<std::string> warnings_;
    bool is_master_ = false;
    bool is_refused_ = false;  // by all engines, none of them ours
    std::vector<Status::OtherManager> others_;
    std::int64_t overdue_since_ = 0;
    std::optional<Time> signalled_since_;

    std::mutex composer_mutex_;
    StatusComposer composer_;
};

}  // namespace ibweave
