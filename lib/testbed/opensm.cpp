#include "testbed/opensm.h"

#include <algorithm>
#include <cctype>
#include <csignal>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

// opensm reads the rest of a longer line as another setting.
constexpr std::size_t kLongestConfLine = 1020;

// The files named here do not exist; they keep opensm from reading this host's in /etc/opensm.
constexpr std::string_view kOpensmDefaults = R"(partition_config_file partitions.conf
qos_policy_file qos-policy.conf
prefix_routes_file prefix-routes.conf
per_module_logging_file per-module-logging.conf
torus_config torus-2QoS.conf
transaction_timeout 5000
long_transaction_timeout 5000
)";

// These come last, so they win over the caller's.
constexpr std::string_view kOpensmOverrides = R"(daemon FALSE
console off
guid 0
sm_inactive FALSE
sweep_interval 0
log_file opensm.log
log_max_size 0
log_prefix (null)
force_log_flush TRUE
dump_files_dir .
event_db_dump_file (null)
fsync_high_avail_files FALSE
)";

Invocation opensm_invocation(const OpensmSettings& settings, const ScratchFolder& folder) {
    std::string conf(kOpensmDefaults);
    for (const std::string& line : settings.options) {
        require_conf_line(line);
        conf += line + '\n';
    }
    conf += kOpensmOverrides;
    conf += settings.sweeps_on_traps ? "sweep_on_trap TRUE\n" : "sweep_on_trap FALSE\n";
    if (!settings.plugins.empty()) conf += "event_plugin_name";
    for (const std::filesystem::path& plugin : settings.plugins) {
        const std::string stem = plugin.stem(), name = stem.starts_with("lib") ? stem.substr(3) : stem;
        create_symlink(absolute(plugin), folder.path() / ("lib" + name + ".so"));
        conf += ' ' + name;
    }
    folder.write("opensm.conf", conf + '\n');

    Invocation invocation{{IBWEAVE_OPENSM_PROGRAM, "-F", "opensm.conf"}, settings.environment};
    const char* inherited = std::getenv("LD_LIBRARY_PATH");
    invocation.environment.emplace("LD_LIBRARY_PATH",
                                   fmt::format(".:{}", inherited != nullptr ? inherited : ""));
    invocation.environment["OSM_CACHE_DIR"] = ".";
    invocation.environment["OSM_TMP_DIR"] = ".";
    return invocation;
}

std::string last_error(std::string_view log) {
    log.remove_prefix(std::min(log.rfind("ERR "), log.size()));
    return printable(log.substr(0, log.find('\n')));
}

}  // namespace

void require_conf_line(const std::string& line) {
    const auto breaks_line = [](unsigned char byte) { return std::iscntrl(byte) != 0 && byte != '\t'; };
    if (line.size() > kLongestConfLine || std::any_of(line.begin(), line.end(), breaks_line)) {
        throw Error(
            "an opensm option must be one line of at most {} bytes, without control characters: \"{}\"",
            kLongestConfLine, printable(line.substr(0, 80)));
    }
}

Opensm::Opensm(const Ibsim& sim, const OpensmSettings& settings)
    : process_(sim.attach(opensm_invocation(settings, folder_), settings.host), folder_),
      timeout_(settings.timeout) {}

const std::string& Opensm::log() {
    log_ += folder_.read("opensm.log", log_.size());
    return log_;
}

void Opensm::await(const std::function<bool()>& done) {
    bool alive = true;
    const auto settled = [&] {
        alive = process_.running();
        log();
        return done() || !alive;
    };
    if (!wait_until(settled, timeout_)) {
        throw Error("opensm did not finish its sweep in {} s; its log ends: {}", timeout_.count(),
                    last_line(log_));
    }
    if (!alive) {
        const Outcome outcome = process_.finish();
        throw Error("opensm ended with status {}: {}", outcome.status,
                    last_line(outcome.output + log_ + outcome.errors));
    }
}

Sweep Opensm::wait() {
    // Each mark ends a line, which no node description in a message can do.
    const auto up = [this] { return logged("-> SUBNET UP\n"); };
    const auto failed = [this] { return logged("-> Errors during initialization\n"); };
    await([&] { return up() || failed() || logged(" switch tables on current fabric\n"); });
    if (failed()) throw Error("opensm could not configure the subnet: {}", last_error(sweep_log()));
    return up() ? Sweep::Up : Sweep::Refused;
}

Sweep Opensm::resweep() {
    expect_sweep();
    process_.signal(SIGHUP);
    return wait();
}

void Opensm::wait_for_log(std::string_view text) {
    await([&] { return logged(text); });
}

Outcome Opensm::terminate() {
    process_.signal(SIGTERM);
    return process_.finish(timeout_);
}

}  // namespace ibweave
