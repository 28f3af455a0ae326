#include "tools/cli/simulate/variants.h"

#include <fmt/format.h>

#include "base/printable.h"
#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

// `set` returns the value's words for the label.
template <class Value, class Set>
void multiply(std::vector<Variant>& variants, const std::vector<Value>& values, const Set& set) {
    if (values.empty()) return;
    for (const Variant& base : std::exchange(variants, {})) {
        for (const Value& value : values) {
            Variant& variant = variants.emplace_back(base);
            const std::string words = set(variant, value);
            if (values.size() > 1 && !words.empty())
                variant.label += (variant.label.empty() ? "" : ", ") + printable(words);
        }
    }
}

}  // namespace

std::vector<Variant> variants_of(const SimulateArguments& arguments) {
    using Name = const std::string&;
    std::vector<Variant> all{{"", "", arguments.options, ""}};
    multiply(all, arguments.engines, [](Variant& own, Name name) { return own.engine = name; });
    multiply(all, arguments.queues, [](Variant& own, Name name) { return own.options.queues = name; });
    multiply(all, arguments.lanes, [](Variant& own, Name name) { return "lanes " + (own.lanes = name); });
    multiply(all, arguments.flow_controls,
             [](Variant& own, Name name) { return own.options.flow_control = name; });
    multiply(all, arguments.congestion_controls, [&](Variant& own, Name name) {
        if (name == "none" && arguments.congestion_controls.size() > 1) own.options.cc_settings.clear();
        return "cc " + (own.options.congestion_control = name);
    });
    multiply(all, arguments.buffers_kib, [](Variant& own, unsigned kib) {
        own.options.buffer_bytes = 1024 * kib;
        return fmt::format("{} KiB", kib);
    });
    multiply(all, arguments.seeds, [](Variant& own, std::uint64_t seed) {
        own.options.seed = seed;
        return "";
    });
    return all;
}

nlohmann::ordered_json variant_json(const SimulateArguments& arguments, const Variant& variant) {
    const auto given = [](bool applies, Json value) { return applies ? std::move(value) : Json(); };
    const auto named = [&](const std::string& name) { return given(!name.empty(), name); };
    const sim::SimOptions& options = variant.options;
    const sim::Pattern& pattern = arguments.pattern;
    const bool is_endless = arguments.collective.empty() && arguments.goal.empty();
    const auto is = [&](const char* traffic) { return is_endless && arguments.traffic == traffic; };
    std::vector<std::string> cc_options;
    cc_options.reserve(options.cc_settings.size());
    for (const auto& [key, value] : options.cc_settings)
        cc_options.push_back(fmt::format("{}={}", key, value));
    return {{"engine", named(variant.engine)},
            {"lanes", named(variant.lanes)},
            {"qos", given(!variant.engine.empty(), arguments.qos)},
            {"queues", options.queues},
            {"flow_control", options.flow_control},
            {"cc", options.congestion_control},
            {"cc_options", named(fmt::to_string(fmt::join(cc_options, " ")))},
            {"buffer_kib", options.buffer_bytes / 1024},
            {"seed", options.seed},
            {"traffic", given(is_endless && arguments.flows.empty(), arguments.traffic)},
            {"flows", named(arguments.flows)},
            {"collective", named(arguments.collective)},
            {"goal", named(arguments.goal)},
            {"jobs_file", named(arguments.jobs.files.jobs)},
            {"hosts", named(arguments.jobs.hosts)},
            {"shift", given(pattern.shift != 0, pattern.shift)},
            {"hot_share", given(is("hotspot"), pattern.hot_share)},
            {"hot_hosts", given(is("hotspot"), pattern.hot_hosts)},
            {"hot_period", given(pattern.hot_period != 0, pattern.hot_period)},
            {"message", given(is("alltoall") || is("ring"), pattern.message_packets)},
            {"shuffle", pattern.shuffle_ranks},
            {"sl", given(arguments.sl.has_value(), arguments.sl.value_or(0))},
            {"loggp", named(arguments.loggp)},
            {"mtu", options.packet_bytes},
            {"switch_delay", options.switch_delay_ns},
            {"cable_delay", options.cable_delay_ns},
            {"warmup", given(is_endless, options.warmup)},
            {"duration", given(is_endless, options.duration)},
            {"adaptive", arguments.adaptive},
            {"adaptive_silence", given(arguments.adaptive, options.silence_us)},
            {"adaptive_routing", named(arguments.inputs.adaptive_routing)},
            {"control", given(arguments.control.is_on, arguments.control.words())},
            {"control_polls", given(arguments.control.is_on, arguments.control.lasting_polls)},
            {"poll", given(arguments.control.is_on, arguments.poll)}};
}

}  // namespace ibweave
