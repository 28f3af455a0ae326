#include "testbed/preload.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/xattr.h>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

std::string dynamic_loader() {
    Dl_info loader{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands over the address as a number
    if (dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader) == 0) {
        throw Error(
            "cannot find the dynamic loader, which a simulated subnet needs; link ibweave dynamically");
    }
    return loader.dli_fname;
}

// The loader ignores LD_PRELOAD for such a program.
bool gains_privilege(const std::filesystem::path& program) {
    using std::filesystem::perms;
    return (status(program).permissions() & (perms::set_uid | perms::set_gid)) != perms::none ||
           getxattr(program.c_str(), "security.capability", nullptr, 0) >= 0;
}

}  // namespace

std::filesystem::path umad2sim_library() {
    const char* chosen = std::getenv("IBWEAVE_UMAD2SIM");
    return std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : IBWEAVE_UMAD2SIM);
}

void require_umad2sim(const Invocation& invocation, const ScratchFolder& folder) {
    const std::filesystem::path library = umad2sim_library();
    if (!is_regular_file(library)) {
        throw Error(
            "{} is missing, and without it opensm would manage this host's real subnet; install "
            "libumad2sim0, or set IBWEAVE_UMAD2SIM to the library's path",
            printable(library.string()));
    }
    const std::filesystem::path program = find_program(invocation.arguments.at(0));
    const Outcome listed =
        Process({{dynamic_loader(), "--list", program}, invocation.environment}, folder).finish();
    if (listed.status != 0 || listed.output.find('\t' + library.string() + " (") == std::string::npos ||
        gains_privilege(program)) {
        throw Error(
            "{} would not be preloaded into {}, which could then reach real hardware; it must be a "
            "dynamically linked program without setuid or capabilities. {}",
            printable(library.string()), printable(program.string()), last_line(listed.errors));
    }
}

}  // namespace ibweave
