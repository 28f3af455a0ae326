// join_group N: makes the local port a full member of multicast group N, as IPoIB would, and creates the
// group if need be. Prints its MLID. It opens no device but ibsim's.
#include <endian.h>
#include <infiniband/umad.h>
#include <infiniband/umad_sa.h>
#include <infiniband/umad_sa_mcm.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr const char* kDevice = "ibsim0";
constexpr int kTimeoutMs = 20000;

void fill_request(umad_sa_packet& packet, const umad_port_t& port, int group) {
    packet.mad_hdr.base_version = UMAD_BASE_VERSION;
    packet.mad_hdr.mgmt_class = UMAD_CLASS_SUBN_ADM;
    packet.mad_hdr.class_version = UMAD_SA_CLASS_VERSION;
    packet.mad_hdr.method = UMAD_METHOD_SET;
    packet.mad_hdr.tid = htobe64(1);
    packet.mad_hdr.attr_id = htobe16(UMAD_SA_ATTR_MCMEMBER_REC);
    packet.comp_mask =
        htobe64(UMAD_SA_MCM_COMP_MASK_MGID | UMAD_SA_MCM_COMP_MASK_PORT_GID | UMAD_SA_MCM_COMP_MASK_QKEY |
                UMAD_SA_MCM_COMP_MASK_TCLASS | UMAD_SA_MCM_COMP_MASK_PKEY | UMAD_SA_MCM_COMP_MASK_SL |
                UMAD_SA_MCM_COMP_MASK_FLOW_LABEL | UMAD_SA_MCM_COMP_MASK_JOIN_STATE);
    umad_sa_mcmember_record record{};
    record.mgid[0] = 0xff;
    record.mgid[1] = 0x10 | UMAD_SA_MCM_ADDR_SCOPE_LINK_LOCAL;
    record.mgid[15] = group;
    std::memcpy(record.portgid, &port.gid_prefix, sizeof port.gid_prefix);
    std::memcpy(record.portgid + sizeof port.gid_prefix, &port.port_guid, sizeof port.port_guid);
    record.qkey = htobe32(0xb1b);
    record.pkey = htobe16(0xffff);
    umad_sa_mcm_set_join_state(&record, UMAD_SA_MCM_JOIN_STATE_FULL_MEMBER);
    std::memcpy(packet.data, &record, sizeof record);
}

int fail(const char* step) {
    std::fprintf(stderr, "join_group: %s\n", step);
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    umad_port_t port{};
    if (argc != 2) return fail("give the group's number");
    if (umad_init() < 0 || umad_get_port(kDevice, 0, &port) < 0) return fail("not under ibsim");
    const int descriptor = umad_open_port(kDevice, port.portnum);
    const int agent = umad_register(descriptor, UMAD_CLASS_SUBN_ADM, UMAD_SA_CLASS_VERSION, 0, nullptr);
    if (agent < 0) return fail("cannot open the port");

    int length = sizeof(umad_sa_packet);
    std::vector<char> buffer(umad_size() + length);
    auto& packet = *static_cast<umad_sa_packet*>(umad_get_mad(buffer.data()));
    fill_request(packet, port, std::stoi(argv[1]));
    umad_set_addr(buffer.data(), port.sm_lid, 1, port.sm_sl, UMAD_QKEY);
    umad_release_port(&port);
    if (umad_send(descriptor, agent, buffer.data(), length, kTimeoutMs, 0) < 0 ||
        umad_recv(descriptor, buffer.data(), &length, kTimeoutMs) < 0 || umad_status(buffer.data()) != 0) {
        return fail("no answer from the subnet administrator");
    }
    if (packet.mad_hdr.status != 0) return fail("the subnet administrator refuses");
    umad_sa_mcmember_record granted{};
    std::memcpy(&granted, packet.data, sizeof granted);
    std::printf("%u\n", be16toh(granted.mlid));
}
