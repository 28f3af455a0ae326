// Sits between rdma-core and ibsim, and spoils answers as hardware may. $MOCK_SMP has one rule to a line:
//
//   ACTION PORT_GUID ATTRIBUTE LOW_BYTE_OF_MODIFIER TIMES A B      -1 is any, or always
//
//   lose, busy, refuse   no answer, or one with that status
//   set                  byte A of the attribute becomes B
//   or                   byte A of the attribute gains the bits B
//   key                  no answer unless the query has the M_Key A
//   plug                 a cable from a switch to itself shows as two loopback plugs
//   smi                  no answer unless the local port was opened by mad_rpc_open_port2
//   pm-lose, pm-busy, pm-set, pm-gsi   the like for the counters of any port
//
// With $MOCK_TICK, PortSamplesControl, which ibsim lacks, is answered with that Tick.
#include <dlfcn.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Rule {
    std::string action;
    long long guid = 0, attribute = 0, modifier = 0, times = 0, a = 0, b = 0;
};

std::vector<Rule> read_rules() {
    const char* text = std::getenv("MOCK_SMP");
    std::istringstream in(text != nullptr ? text : "");
    std::vector<Rule> rules;
    for (Rule rule;
         in >> rule.action >> rule.guid >> rule.attribute >> rule.modifier >> rule.times >> rule.a >> rule.b;)
        rules.push_back(rule);
    return rules;
}

bool is_smi_open = false, is_gsi_open = false;

bool spoil_counters(std::uint8_t* mad, std::vector<Rule>& rules) {
    for (Rule& rule : rules) {
        const bool fits = rule.attribute == -1 || rule.attribute == mad_get_field(mad, 0, IB_MAD_ATTRID_F);
        if (!rule.action.starts_with("pm-") || !fits || rule.times == 0) continue;
        --rule.times;
        if (rule.action == "pm-lose" || (rule.action == "pm-gsi" && !is_gsi_open)) return true;
        if (rule.action == "pm-busy") mad_set_field(mad, 0, IB_MAD_STATUS_F, IB_MAD_STS_BUSY);
        if (rule.action == "pm-set") mad[IB_PC_DATA_OFFS + rule.a] = rule.b;
    }
    return false;
}

// Returns whether the answer is lost.
bool spoil(std::uint8_t* mad) {
    constexpr int kHopCount = 7, kInitialPath = 128, kLocalPortNum = 36;
    static auto& rules = *new std::vector(read_rules());  // opensm's threads outlive static objects
    static auto& guid_at = *new std::map<std::string, long long>;
    if (mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) == IB_PERFORMANCE_CLASS) return spoil_counters(mad, rules);
    if (mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) != IB_SMI_DIRECT_CLASS) return false;
    std::uint8_t* data = mad + IB_SMP_DATA_OFFS;
    const std::string path(mad + kInitialPath + 1, mad + kInitialPath + 1 + mad[kHopCount]);
    const long long attribute = mad_get_field(mad, 0, IB_MAD_ATTRID_F);
    if (attribute == IB_ATTR_NODE_INFO)
        guid_at[path] = static_cast<long long>(mad_get_field64(data, 0, IB_NODE_PORT_GUID_F));
    const auto fits = [](long long wanted, long long found) { return wanted == -1 || wanted == found; };
    for (Rule& rule : rules) {
        if (rule.action.starts_with("pm-") || !fits(rule.guid, guid_at[path]) ||
            !fits(rule.attribute, attribute) ||
            !fits(rule.modifier, mad_get_field(mad, 0, IB_MAD_ATTRMOD_F) & 0xFF) || rule.times == 0)
            continue;
        --rule.times;
        if (rule.action == "lose" || (rule.action == "smi" && !is_smi_open)) return true;
        if (rule.action == "key" && static_cast<long long>(mad_get_field64(mad, 0, IB_MAD_MKEY_F)) != rule.a)
            return true;
        if (rule.action == "busy") mad_set_field(mad, 0, IB_DRSMP_STATUS_F, IB_MAD_STS_BUSY);
        if (rule.action == "refuse")
            mad_set_field(mad, 0, IB_DRSMP_STATUS_F, IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED);
        if (rule.action == "set") data[rule.a] = rule.b;
        if (rule.action == "or") data[rule.a] |= rule.b;
        if (rule.action == "plug" && !path.empty() && guid_at[path.substr(0, path.size() - 1)] == rule.guid)
            data[kLocalPortNum] = path.back();
    }
    return false;
}

void tell_tick(ib_user_mad_t& umad) {
    const char* tick = std::getenv("MOCK_TICK");
    auto* mad = static_cast<std::uint8_t*>(umad_get_mad(&umad));
    if (tick == nullptr || mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) != IB_PERFORMANCE_CLASS ||
        mad_get_field(mad, 0, IB_MAD_ATTRID_F) != IB_GSI_PORT_SAMPLES_CONTROL)
        return;
    umad.status = 0;
    mad_set_field(mad, 0, IB_MAD_STATUS_F, 0);
    mad_set_field(mad + IB_PC_DATA_OFFS, 0, IB_PSC_TICK_F, std::stoi(tick));
}

struct PortPair {
    struct Device {
        ibmad_port* port;
        char name[UMAD_CA_NAME_LEN];
    };
    Device smi, gsi;
};

}  // namespace

extern "C" {

// A caller that waits for ever hears of a loss from the kernel. Otherwise its own wait ends first.
int umad_recv(int portid, void* umad, int* length, int timeout_ms) {
    static const auto real = reinterpret_cast<decltype(&umad_recv)>(dlsym(RTLD_NEXT, "umad_recv"));
    const int agent = real(portid, umad, length, timeout_ms);
    if (agent >= 0) tell_tick(*static_cast<ib_user_mad_t*>(umad));
    if (agent < 0 || umad_status(umad) != 0 || !spoil(static_cast<std::uint8_t*>(umad_get_mad(umad))))
        return agent;
    errno = ETIMEDOUT;
    static_cast<ib_user_mad_t*>(umad)->status = ETIMEDOUT;
    return timeout_ms < 0 ? agent : -ETIMEDOUT;
}

// Under other names here, as a newer mad.h declares them.
PortPair* open_pair(char* adapter, int port, int* classes, int count,
                    unsigned enforce_smi) __asm__("mad_rpc_open_port2");
void close_pair(PortPair* pair) __asm__("mad_rpc_close_port2");

PortPair* open_pair(char* adapter, int port, int* classes, int count, unsigned enforce_smi) {
    auto* pair = new PortPair{};
    const bool is_for_smps = classes[0] != IB_PERFORMANCE_CLASS;
    (is_for_smps ? is_smi_open : is_gsi_open) = !is_for_smps || enforce_smi != 0;
    (is_for_smps ? pair->smi : pair->gsi).port = mad_rpc_open_port(adapter, port, classes, count);
    return pair;
}

void close_pair(PortPair* pair) {
    is_smi_open = is_gsi_open = false;
    mad_rpc_close_port(pair->smi.port != nullptr ? pair->smi.port : pair->gsi.port);
    delete pair;
}
}
