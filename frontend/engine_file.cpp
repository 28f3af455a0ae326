#include "frontend/engine_file.h"

#include <dlfcn.h>

#include <algorithm>

#include "base/error.h"
#include "engines/outside_engine.h"
#include "fabric/names.h"
#include "formats/opensm_conf.h"

namespace ibweave {

std::optional<Engine> load_engine(const std::string& path) {
    if (path.empty()) return std::nullopt;
    // A bare name would be looked for on the loader's path.
    void* file = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
    const void* found = file != nullptr ? dlsym(file, "ibweave_engine_v1") : nullptr;
    if (found == nullptr)
        throw Error("--engine-file: {}; give a shared object that defines ibweave_engine_v1",
                    printable(dlerror()));
    Engine engine = outside_engine(*static_cast<const v1::Engine*>(found));
    if (engine.name == kNoFallback || std::ranges::count(kOpensmEngines, engine.name) > 0)
        throw Error("--engine-file: \"{}\" is a name of OpenSM's; give the engine another", engine.name);
    return engine;
}

}  // namespace ibweave
