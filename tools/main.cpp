#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "fabric/error.h"
#include "fabric/ids.h"
#include "tools/cli/command.h"

namespace ibweave {
namespace {

ExitCode dispatch(int argc, char** argv) {
    CLI::App app{"Routes InfiniBand fabrics, and tries, checks and compares forwarding tables.", "ibweave"};
    app.set_version_flag("--version", "ibweave " IBWEAVE_VERSION);
    app.footer("Exit codes: 0 fine, 1 the check found something, 2 bad input or usage.");
    app.require_subcommand(1);
    std::vector<std::pair<CLI::App*, Action>> actions;
    for (const Command& command : commands()) {
        CLI::App* arguments = app.add_subcommand(command.name, command.summary);
        actions.emplace_back(arguments, command.define(*arguments));
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitCode::Fine : ExitCode::BadInput;
    }
    for (const auto& [arguments, action] : actions) {
        if (arguments->parsed()) return action();
    }
    return ExitCode::BadInput;
}

}  // namespace
}  // namespace ibweave

int main(int argc, char** argv) {
    try {
        const ibweave::ExitCode code = ibweave::dispatch(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw ibweave::Error("cannot write to standard output: {}", std::strerror(errno));
        }
        return ibweave::raw(code);
    } catch (const std::bad_alloc&) {
        std::fputs("ibweave: out of memory; free some, or raise the limit\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ibweave: %s\n", error.what());
    }
    return ibweave::raw(ibweave::ExitCode::BadInput);
}
