// Counters in Prometheus's text format, from node_exporter, an InfiniBand exporter or UFM Telemetry:
//
//   node_infiniband_port_transmit_wait_total{device="mlx5_0",port="1",instance="n07:9100"} 12 1741080600000
//   infiniband_switch_port_transmit_wait_total{guid="0x0002c90200000010",port="3"} 1.2e+07
//   infiniband_portxmitwait_total{local_guid="0x2c90200000010",local_port="3"} 12.0
//   PortXmitWaitExtended{node_guid="2c90200000010",port_num="3"} 12 1741080600000
#include <map>

#include "formats/counters/counter_draft.h"

namespace ibweave {
namespace {

using Labels = std::map<std::string, std::string>;

// Without its domain or a TCP port.
std::string bare_host(std::string_view name) {
    return in_lower_case(name.substr(0, name.find_first_of(".:")));
}

std::optional<NamedCounter> metric_counter(std::string_view line) {
    const std::size_t brace = line.find('{');
    if (brace == std::string_view::npos) return std::nullopt;
    Scanner text(line.substr(0, brace));
    for (const char* prefix : {"node_infiniband_", "infiniband_switch_", "infiniband_hca_", "infiniband_"})
        text.eat(prefix);
    const std::string_view whole = text.rest();
    return counter_named(text.until("_total").value_or(whole));
}

// Of the first of `names` that it has.
std::optional<std::string> label_among(const Labels& labels, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (const auto found = labels.find(name); found != labels.end()) return found->second;
    }
    return std::nullopt;
}

// Leaves `text` behind the closing brace. An escape stands for the letter after it, as no label that we use
// has one.
Labels read_labels(Scanner& text, const LineReader& lines) {
    Labels labels;
    for (text.seek("{"); !text.eat("}"); text.eat(",")) {
        const std::optional<std::string_view> name = text.until("=");
        const std::string_view rest = text.rest();
        std::string value;
        std::size_t at = 1;
        for (; at < rest.size() && rest[at] != '"'; ++at)
            value += rest[rest[at] == '\\' && at + 1 < rest.size() ? ++at : at];
        if (!name || !rest.starts_with('"') || at >= rest.size())
            lines.fail("the labels do not end; give the metrics as the exporter wrote them");
        labels[in_lower_case(trimmed(*name))] = value;
        text = Scanner(rest.substr(at + 1));
    }
    return labels;
}

class MetricsReader {
public:
    MetricsReader(LineReader& lines, CounterDraft& draft) : lines_(lines), draft_(draft) {}

    void read() {
        do {
            Scanner text(lines_.line());
            const std::optional<NamedCounter> counter = metric_counter(lines_.line());
            if (!counter) continue;
            Labels labels = read_labels(text, lines_);
            const SideId side = side_of(labels);
            draft_.add(side, *counter, text.word(), lines_);
            if (const Number milliseconds = text.only(&Scanner::decimal))
                draft_.set_time(side, static_cast<double>(*milliseconds) / 1000);
        } while (lines_.next());
    }

private:
    SideId side_of(Labels& labels) {
        const std::string number =
            label_among(labels, {"port", "local_port", "port_num", "port_number"}).value_or("");
        const std::uint64_t port = lines_.need(Scanner(number).decimal(), "a label `port`", UINT8_MAX);
        if (const auto guid = label_among(labels, {"guid", "local_guid", "port_guid", "node_guid"}))
            return draft_.port_of(lines_.need_guid(Scanner(*guid).hex()), port, lines_);
        // A host's own scrape does not name it, so its file must.
        std::string host = std::filesystem::path(lines_.name()).filename();
        for (const char* label : {"instance", "node", "host", "hostname"}) {
            if (labels.contains(label)) host = labels[label];
        }
        if (const Node* adapter = adapter_of(bare_host(host), in_lower_case(labels["device"])))
            return draft_.port_of(adapter->guid, port, lines_);
        draft_.note_stranger(lines_);
        return kNone;
    }

    // An adapter is described as "HOST DEVICE", or with HCA-1 for the device whose name ends in _0, or as
    // "HOST".
    const Node* adapter_of(const std::string& host, const std::string& device) {
        if (adapters_.empty()) {
            for (const Node& node : draft_.sides.fabric().plan().nodes) {
                Scanner words(node.description);
                const std::string name = bare_host(words.word());
                if (node.kind != NodeKind::Switch) adapters_[{name, in_lower_case(words.word())}] = &node;
            }
        }
        const std::uint64_t index =
            Scanner(std::string_view(device).substr(device.rfind('_') + 1)).decimal().value_or(0);
        for (const std::string& word : {device, fmt::format("hca-{}", index + 1), index == 0 ? "" : device}) {
            if (const auto found = adapters_.find({host, word}); found != adapters_.end())
                return found->second;
        }
        return nullptr;
    }

    LineReader& lines_;
    CounterDraft& draft_;
    std::map<std::pair<std::string, std::string>, const Node*> adapters_;
};

}  // namespace

const CounterFormat kPrometheus{
    [](std::string_view line) { return metric_counter(line).has_value(); },
    [](LineReader& lines, CounterDraft& draft) { MetricsReader(lines, draft).read(); }};

}  // namespace ibweave
