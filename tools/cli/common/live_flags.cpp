#include "tools/cli/common/live_flags.h"

namespace ibweave {

SnapshotOptions LiveFlags::options() const {
    SnapshotOptions all = port;
    all.keys = key                 ? ManagementKeys(*key)
               : keys_file.empty() ? ManagementKeys::of_local_opensm()
                                   : ManagementKeys::read(keys_file);
    return all;
}

void add_live_flags(CLI::App& arguments, LiveFlags& flags) {
    arguments
        .add_option("-C,--Ca", flags.port.adapter,
                    "The local adapter (default: the first with an active port)")
        ->type_name("NAME");
    arguments.add_option("-P,--Port", flags.port.port, "Its port")
        ->check(CLI::Range(0, static_cast<int>(kMaxPorts)));
    arguments.add_option("-t,--timeout", flags.port.timeout_ms, "Milliseconds to wait for each answer")
        ->check(CLI::Range(1, 600000))
        ->capture_default_str();
    CLI::Option* key = arguments.add_option("-y,--m_key", flags.key, "The subnet's M_Key")->type_name("KEY");
    arguments
        .add_option("--guid2mkey", flags.keys_file,
                    "OpenSM's file of M_Keys (default: the one in its cache on this host)")
        ->type_name("FILE")
        ->excludes(key);
}

}  // namespace ibweave
