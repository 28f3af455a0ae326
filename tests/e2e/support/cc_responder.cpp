// Answers the congestion-control class, which ibsim lacks and is damaged by. It sits between rdma-core and
// ibsim, and keeps what is set in the folder $CC_SETTINGS, where other programs' queries find it. ibsim gets
// a harmless query in each packet's place, whose reply wakes the program's receiver. A port refuses the class
// if that folder has a file LID-refuses.
#include <dlfcn.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <vector>

namespace {

struct Answer {
    int agent;
    std::array<char, IB_MAD_SIZE> mad;
};

// On the heap, since opensm's threads outlive static objects.
struct Pending {
    std::mutex mutex;
    std::uint32_t last_id = 0xCC000000;
    std::map<std::uint32_t, Answer> answers;
}& pending = *new Pending;

Answer answer_to(int agent, void* umad) {
    Answer answer{agent, {}};
    char* mad = answer.mad.data();
    std::memcpy(mad, umad_get_mad(umad), IB_MAD_SIZE);
    const char* folder = std::getenv("CC_SETTINGS");
    const std::string port = std::string(folder != nullptr ? folder : ".") + '/' +
                             std::to_string(be16toh(umad_get_mad_addr(umad)->lid)) + '-';
    const std::string file = port + std::to_string(mad_get_field(mad, 0, IB_MAD_ATTRID_F)) + '-' +
                             std::to_string(mad_get_field(mad, 0, IB_MAD_ATTRMOD_F));
    if (std::filesystem::exists(port + "refuses")) {
        mad_set_field(mad, 0, IB_MAD_STATUS_F, IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED);
    } else if (mad_get_field(mad, 0, IB_MAD_METHOD_F) == IB_MAD_METHOD_SET) {
        std::ofstream(file + ".new").write(mad + IB_CC_DATA_OFFS, IB_CC_DATA_SZ);
        std::filesystem::rename(file + ".new", file);
    }
    std::ifstream(file).read(mad + IB_CC_DATA_OFFS, IB_CC_DATA_SZ);
    mad_set_field(mad, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET);
    mad_set_field(mad, 0, IB_MAD_RESPONSE_F, 1);
    return answer;
}

}  // namespace

extern "C" {

int umad_send(int portid, int agentid, void* umad, int length, int timeout_ms, int retries) {
    static const auto real = reinterpret_cast<decltype(&umad_send)>(dlsym(RTLD_NEXT, "umad_send"));
    if (mad_get_field(umad_get_mad(umad), 0, IB_MAD_MGMTCLASS_F) != IB_CC_CLASS)
        return real(portid, agentid, umad, length, timeout_ms, retries);

    std::vector<char> stand_in(umad_size() + IB_MAD_SIZE);
    umad_set_addr(stand_in.data(), be16toh(umad_get_mad_addr(umad)->lid), 0, 0, 0);
    void* query = umad_get_mad(stand_in.data());
    for (const MAD_FIELDS field : {IB_MAD_BASEVER_F, IB_MAD_CLASSVER_F}) mad_set_field(query, 0, field, 1);
    mad_set_field(query, 0, IB_MAD_MGMTCLASS_F, IB_SMI_CLASS);
    mad_set_field(query, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET);
    mad_set_field(query, 0, IB_MAD_ATTRID_F, IB_ATTR_NODE_INFO);
    {
        const std::lock_guard lock(pending.mutex);
        mad_set_field64(query, 0, IB_MAD_TRID_F, ++pending.last_id);
        pending.answers.emplace(pending.last_id, answer_to(agentid, umad));
    }
    return real(portid, agentid, stand_in.data(), IB_MAD_SIZE, timeout_ms, retries);
}

int umad_recv(int portid, void* umad, int* length, int timeout_ms) {
    static const auto real = reinterpret_cast<decltype(&umad_recv)>(dlsym(RTLD_NEXT, "umad_recv"));
    const int agent = real(portid, umad, length, timeout_ms);
    void* mad = umad_get_mad(umad);
    if (agent < 0 || mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) != IB_SMI_CLASS) return agent;
    const std::lock_guard lock(pending.mutex);
    const auto found =
        pending.answers.extract(static_cast<std::uint32_t>(mad_get_field64(mad, 0, IB_MAD_TRID_F)));
    if (found.empty()) return agent;
    std::memcpy(mad, found.mapped().mad.data(), IB_MAD_SIZE);
    static_cast<ib_user_mad_t*>(umad)->agent_id = found.mapped().agent;
    return found.mapped().agent;
}
}
