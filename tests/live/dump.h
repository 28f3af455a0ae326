// `ibweave dump` on the subnet of subnet.h.
#pragma once

#include "tests/live/subnet.h"

namespace ibweave {

class DumpTest : public SubnetTest {
protected:
    void SetUp() override {
        start(fabric.plan(), {"qos TRUE", "qos_sl2vl 3,2,1,0,0,0,0,0,0,0,0,0,0,0,0,15",
                              "qos_vlarb_low 1:7,2:9", "qos_high_limit 5"});
    }

    // `faults` are rules for mock/smp_faults.cpp.
    Outcome dump(const std::vector<std::string>& options = {}, const std::string& faults = "") {
        const std::string program = IBWEAVE_BINARY_DIR "/ibweave";
        Invocation client{{program, "dump", "-t", "10000", "-o", saved},
                          {{"ASAN_OPTIONS", "verify_asan_link_order=0"}, {"OSM_CACHE_DIR", folder.path()}}};
        client.environment.insert(environment.begin(), environment.end());
        if (!faults.empty()) client.environment.merge(with_faults(faults));
        client.arguments.insert(client.arguments.end(), options.begin(), options.end());
        return Process(sim->attach(client), sim->folder()).finish();
    }

    static std::map<std::string, std::string> with_faults(const std::string& faults) {
        return {{"LD_PRELOAD", IBWEAVE_BINARY_DIR "/libibweave_mock_smp.so"}, {"MOCK_SMP", faults}};
    }

    std::map<std::string, std::string> environment;
    const Fabric fabric{varied_tree()};
    const std::filesystem::path saved = folder.path() / "saved";
};

}  // namespace ibweave
