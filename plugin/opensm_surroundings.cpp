#include "plugin/opensm_surroundings.h"

#include "formats/contents.h"
#include "formats/lists/host_order.h"
#include "formats/text/output_file.h"
#include "frontend/manager_files.h"
#include "frontend/workload_service.h"
#include "plugin/multicast_requests.h"
#include "plugin/requests.h"
#include "plugin/switch_tables.h"

namespace ibweave {

std::filesystem::path dump_file(const osm_opensm_t& osm, const char* name) {
    const char* folder = osm.subn.opt.dump_files_dir;
    return std::filesystem::path(folder != nullptr ? folder : OSM_DEFAULT_TMP_DIR) / name;
}

OpensmSurroundings::OpensmSurroundings(osm_opensm_t& osm, PluginLog& log, StatusBoard& board,
                                       HistoryKeeper& history, const Options& options)
    : osm_(osm),
      log_(log),
      board_(board),
      history_(history),
      wire_(osm),
      driver_({options.routing, options.sending, options.flaps}, *this) {}

event::Replies OpensmSurroundings::run(const command::Exchange& exchange) {
    // In slices, so that a long pause does not keep opensm from ending.
    constexpr std::chrono::milliseconds kSlice(100);
    const Time end = now() + std::chrono::milliseconds(exchange.pause_ms);
    while (now() < end && osm_exit_flag == 0) std::this_thread::sleep_until(std::min(end, now() + kSlice));
    has_written_ |= exchange.packets.front().set.has_value();
    event::Replies answer = ibweave::exchange(wire_, exchange);
    answer.traps = traps_.take();
    return answer;
}

event::MulticastSent OpensmSurroundings::run(const command::SendMulticast& send) {
    return send_multicast(wire_, send);
}

void OpensmSurroundings::run(const command::WriteTree& tree) {
    if (const std::shared_ptr<const View> view = driver_.view())
        write_multicast_tree(osm_, view->target->fabric, tree.group, tree.ports);
}

void OpensmSurroundings::run(const command::AskSweep&) {
    ask_for_sweep(osm_);
}

void OpensmSurroundings::run(const command::WakeAt& wake) {
    alarm_.set(wake.time);
}

void OpensmSurroundings::wake() noexcept {
    try {
        driver_.handle(event::Timer{});
    } catch (const std::exception& failure) {
        log_.error("a sweep", "was not asked for", failure.what());
    }
}

void OpensmSurroundings::run(const command::Store& store) {
    const RoutedFabric& routed = *store.routed;
    if (!store.is_unfinished && routed.request.workload)
        log_.write({"known traffic: " +
                    WorkloadService(routed.fabric, routed.routing.tables.unicast, *routed.request.workload)
                        .summary()});
    // All managers of a host may share dump_files_dir, so each goes on from a copy of its own.
    write_files([store, own = manager_file(guid_from(osm_.subn.sm_port_guid), kStateEnding),
                 dumped = dump_file(osm_, kStateName), order = dump_file(osm_, kHostOrderName)] {
        const std::string state = store.text();
        write_file(own, state);
        if (!store.is_unfinished && !store.routed->routing.is_given)
            write_file(order, host_order_text(store.routed->fabric, store.routed->routing.host_order));
        write_file(dumped, state);
    });
}

void OpensmSurroundings::run(const command::StoreDrains& store) {
    write_files([path = manager_file(guid_from(osm_.subn.sm_port_guid), kDrainsEnding),
                 text = drain_record_text(store.record)] { write_file(path, text); });
}

void OpensmSurroundings::write_files(std::function<void()> write) {
    const auto attempt = [write = std::move(write)]() -> std::string {
        try {
            return write(), "";
        } catch (const std::exception& failure) {
            return failure.what();
        }
    };
    const std::string failure = storing_.run(attempt).value_or(
        "dump_files_dir or OpenSM's cache does not answer in time; check their file systems");
    if (!failure.empty() && std::exchange(storing_failure_, failure) != failure)
        log_.error("a dump file", "was not written", failure.c_str());
}

void OpensmSurroundings::run(const command::Log& log) {
    if (log.are_lasting) return log_.standing(log.lines);
    for (const LogLine& line : log.lines) log_.write(line);
}

}  // namespace ibweave
