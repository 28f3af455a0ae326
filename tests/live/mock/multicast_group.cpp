// Puts ports 1 and 17 of the simulated switch with the given LID into the multicast group 0xC022.
#include <infiniband/mad.h>

#include <cstdint>
#include <string>

int main(int argc, char** argv) {
    char simulated_adapter[] = "ibsim0";
    int classes[]{IB_SMI_CLASS};
    ibmad_port* port = argc == 2 ? mad_rpc_open_port(simulated_adapter, 1, classes, 1) : nullptr;
    if (port == nullptr) return 1;
    ib_portid_t target{};
    target.lid = std::stoi(argv[1]);
    for (unsigned position = 0; position < 2; ++position) {
        std::uint8_t masks[IB_SMP_DATA_SIZE]{};
        masks[5] = 2;
        if (smp_set_via(masks, &target, IB_ATTR_MULTICASTFORWTBL, position << 28 | 1, 0, port) == nullptr)
            return 1;
    }
    mad_rpc_close_port(port);
    return 0;
}
