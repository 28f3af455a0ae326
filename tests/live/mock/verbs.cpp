// One adapter, with a port for each letter of $MOCK_PORTS: Active, Init, Down, Ethernet or One VL.
#include <infiniband/verbs.h>

#include <cstdlib>
#include <cstring>

namespace {

ibv_device device{};
ibv_device* devices[]{&device, nullptr};
ibv_context context{};

const char* port_letters() {
    const char* letters = std::getenv("MOCK_PORTS");
    return letters == nullptr ? "" : letters;
}

}  // namespace

extern "C" {

ibv_device** ibv_get_device_list(int* num_devices) {
    *num_devices = *port_letters() == '\0' ? 0 : 1;
    return devices;
}

void ibv_free_device_list(ibv_device**) {}

const char* ibv_get_device_name(ibv_device*) {
    return "mock0";
}

ibv_context* ibv_open_device(ibv_device*) {
    return &context;
}

int ibv_close_device(ibv_context*) {
    return 0;
}

int ibv_query_device(ibv_context*, ibv_device_attr* device_attr) {
    device_attr->phys_port_cnt = std::strlen(port_letters());
    return 0;
}

int(ibv_query_port)(ibv_context*, uint8_t port_num, _compat_ibv_port_attr* port_attr) {
    const char letter = port_letters()[port_num - 1];
    auto& port = *reinterpret_cast<ibv_port_attr*>(port_attr);
    port.state = letter == 'D' ? IBV_PORT_DOWN : letter == 'I' ? IBV_PORT_INIT : IBV_PORT_ACTIVE;
    port.link_layer = letter == 'E' ? IBV_LINK_LAYER_ETHERNET : IBV_LINK_LAYER_INFINIBAND;
    port.max_vl_num = letter == 'O' ? 1 : 4;
    port.lid = 7;
    port.sm_lid = 1;
    return 0;
}
}
