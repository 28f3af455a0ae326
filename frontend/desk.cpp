#include "frontend/desk.h"

#include "base/printable.h"
#include "frontend/desk_messages.h"
#include "frontend/errand.h"
#include "frontend/history_file.h"
#include "frontend/status_files.h"
#include "frontend/tables_in_use.h"
#include "manager/failure_words.h"

namespace ibweave {
namespace {

using Kind = DeskAnswer::Kind;

constexpr std::array kOrderCommands{"drain", "undrain", "rebalance", "restore"};

// False if the client has gone, or the time is up.
bool pause_for(const Connection& client, Time end) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return !client.has_ended() && std::chrono::steady_clock::now() < end;
}

bool is_at_rest(const Standing& standing) {
    return standing.phase == Phase::Standby || standing.phase >= Phase::Waiting;
}

std::shared_ptr<const SavedTables> read_saved(const std::string& folder, const Fabric& present,
                                              const Connection& client, Time end) {
    Errand<TablesInUse> reading(std::chrono::milliseconds(0));
    std::optional<TablesInUse> read = reading.run([folder, present] {
        Warnings ignored;
        return read_tables_in_use(folder, present, ignored);
    });
    while (!read && pause_for(client, end)) read = reading.take_late_result();
    if (!read)
        throw Error("{} was not read in time; check its file system, or raise --timeout", printable(folder));
    return std::make_shared<const SavedTables>(
        SavedTables{std::move(read->fabric), std::move(read->tables), std::move(read->state)});
}

Preview preview_of(const DeskRequest& request, const Standing& standing, const Connection& client, Time end) {
    if (request.command == "rebalance") return preview_rebalance(standing, request.allow_loss);
    if (request.names.empty()) throw Error("{} needs a name", request.command);
    if (request.command == "drain")
        return preview_drain(standing, request.names, request.reason, request.force);
    if (request.command == "undrain") return preview_undrain(standing, request.names, request.force);
    const std::string& folder = request.names.front();
    return preview_restore(standing, read_saved(folder, standing.target->fabric, client, end), folder,
                           request.allow_loss);
}

DeskAnswer answer_of(const Preview& preview) {
    nlohmann::json watched = nlohmann::json::array(), parts = nlohmann::json::array();
    for (const Preview::Watched& port : preview.watched)
        watched.push_back({{"lid", port.lid}, {"port", port.port}, {"name", port.name}});
    for (const std::vector<Drain>* drains : {&preview.order.drain, &preview.order.undrain}) {
        for (const Drain& drain : *drains) parts.push_back(drain.name);
    }
    return {Kind::Preview,
            preview.lines,
            {{"parts", parts},
             {"ports", watched},
             {"peak_load_before", preview.peak_before},
             {"peak_load", preview.peak_after},
             {"stages", preview.stages},
             {"entries", preview.figures.entries},
             {"moved_share", preview.figures.moved_share()},
             {"dark_pairs", preview.figures.dark_pairs}}};
}

// Nothing while the manager may still make a part safe to pull.
std::optional<DeskAnswer> outcome_of(const Order& order, const Standing& standing) {
    if (standing.last_order.number < order.number || !standing.target || !is_at_rest(standing))
        return std::nullopt;
    if (!standing.last_order.fault.empty()) return DeskAnswer{Kind::Refused, {standing.last_order.fault}};
    if (order.rebalances && !standing.target->routing.forgone.empty())
        return DeskAnswer{Kind::Refused,
                          {"the fabric has changed meanwhile: " + standing.target->routing.forgone}};
    if (order.drain.empty()) return DeskAnswer{Kind::Done, {"Done: the switches hold the new tables."}};
    if (standing.phase != Phase::Settled) return std::nullopt;
    DeskAnswer safe, unsafe{Kind::Refused};
    for (const Status::Drained& part : describe_drains(standing, order.drain)) {
        if (part.safe_to_pull) {
            safe.lines.push_back(part.name + " is safe to pull.");
        } else {
            unsafe.lines.push_back(
                fmt::format("DO NOT PULL {}, since {}; it stays drained", part.name, part.reason));
        }
    }
    return unsafe.lines.empty() ? safe : unsafe;
}

}  // namespace

void Desk::serve(const std::string& line, const Connection& client) {
    DeskAnswer last;
    try {
        last = answer(nlohmann::json::parse(line).get<DeskRequest>(), client);
    } catch (const nlohmann::json::exception&) {
        last = {Kind::BadInput,
                {"the request is not one that this plugin knows; use the ibweave of its version"}};
    } catch (const Refusal& refusal) {
        last = {Kind::Refused, {refusal.what()}};
    } catch (const std::exception& failure) {
        last = {Kind::BadInput, {reason_of(failure)}};
    }
    client.send_line(json_text(last));
}

DeskAnswer Desk::answer(const DeskRequest& request, const Connection& client) {
    if (request.command == "status") return {.result = status_json(manager_.status())};
    if (request.command == "history") return {.result = history_json(manager_.history())};
    if (std::ranges::count(kOrderCommands, request.command) == 0)
        throw Error("this plugin has no such command; use the ibweave of its version");
    return carry_out(request, client);
}

DeskAnswer Desk::carry_out(const DeskRequest& request, const Connection& client) {
    const Time end = std::chrono::steady_clock::now() +
                     std::chrono::seconds(std::min(request.timeout, DeskRequest::kLongestTimeout));
    std::unique_lock turn(mutex_, std::defer_lock);
    while (!turn.try_lock()) {
        if (!pause_for(client, end))
            return {Kind::Refused, {"another command is still under way; try again"}};
    }
    Standing standing = manager_.standing();
    for (; !is_at_rest(standing); standing = manager_.standing()) {
        if (!pause_for(client, end))
            return {Kind::Refused, {"a sweep is still under way; see `ibweave status`, and try again"}};
    }
    if (std::string reason = why_no_orders(standing); !reason.empty())
        return {Kind::Refused, {std::move(reason)}};

    Preview preview = preview_of(request, standing, client, end);
    const bool is_heard = client.send_line(json_text(answer_of(preview)));
    if (!preview.objections.empty()) return {Kind::Refused, preview.objections};
    if (request.dry_run || !is_heard) return {Kind::Done, {"Nothing was changed."}};
    preview.order.number = ++orders_;
    manager_.give(preview.order);
    return await_outcome(preview.order, end, client);
}

DeskAnswer Desk::await_outcome(const Order& order, Time end, const Connection& client) {
    Standing standing;
    do {
        standing = manager_.standing();
        if (std::optional<DeskAnswer> outcome = outcome_of(order, standing)) return std::move(*outcome);
    } while (standing.phase != Phase::Standby && standing.phase != Phase::Observing &&
             pause_for(client, end));
    if (manager_.take_back())
        return {Kind::Refused, {"opensm has not routed again, so nothing was changed; see its log"}};
    if (standing.phase == Phase::Standby)
        return {Kind::Refused, {"another manager has taken over; give the command again on its host"}};
    return {Kind::Refused,
            {fmt::format("the change is not complete, and goes on; the manager is {}{}{}. Pull nothing until "
                         "`ibweave status` allows it",
                         kPhaseNames[raw(standing.phase)], standing.waiting_for.empty() ? "" : ": ",
                         standing.waiting_for)}};
}

}  // namespace ibweave
