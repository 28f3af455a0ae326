#include "formats/lists/partitions_conf.h"

#include "base/counts.h"
#include "base/printable.h"
#include "formats/text/line_reader.h"

namespace ibweave {
namespace {

// Of all ports together. Each keyword stands for many.
constexpr std::size_t kMostMemberships = 1 << 22;

// Takes the text before the first of `ends` off `rest`, and that end too.
std::string_view take_item(std::string_view& rest, std::string_view ends) {
    const std::size_t end = std::min(rest.find_first_of(ends), rest.size());
    const std::string_view item = trimmed(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    return item;
}

class PartitionsConfReader {
public:
    PartitionsConfReader(const std::filesystem::path& path, const Fabric& fabric, Warnings& warnings)
        : lines_(path, {kListLimits.bytes, true}, warnings),
          fabric_(fabric),
          rules_{lines_.name(), Partitions(fabric)} {}

    PartitionRules read() {
        // OpenSM starts from this, whatever the file says.
        rules_.partitions.names[kDefaultPKey] = "Default";
        keys_by_name_["Default"] = kDefaultPKey;
        add_all(NodeKind::Adapter, Membership::Limited);
        add_all(NodeKind::Router, Membership::Limited);
        while (lines_.next()) read_line(lines_.line().substr(0, lines_.line().find('#')));
        if (!has_partitions_)
            throw Error(
                "{} defines no partition; give OpenSM's partitions.conf, with lines such as NAME=0x10 : "
                "GUID=full ;",
                lines_.name());
        if (strangers_ > 0) {
            lines_.warn_at(
                first_stranger_,
                fmt::format("the fabric has no port with this GUID ({} in all); OpenSM takes port GUIDs only",
                            counted(strangers_, "such member")));
        }
        rules_.of_manager[kDefaultPKey] = Membership::Full;
        return std::move(rules_);
    }

private:
    void read_line(std::string_view rest) {
        while (!trimmed(rest).empty()) {
            if (!is_open_ && !has_partitions_ && !starts_a_partition(rest)) return lines_.skip();
            const bool is_closed = rest.find(';') != std::string_view::npos;
            std::string_view statement = take_item(rest, ";");
            if (!is_open_ && !statement.empty()) read_heading(statement);
            while (!statement.empty() && !Scanner(statement).eat("mgid"))
                read_member(take_item(statement, ","));
            is_open_ = !is_closed;
        }
    }

    // Not so a title or a prompt above the first.
    static bool starts_a_partition(std::string_view line) {
        const std::size_t colon = line.find(':');
        const bool has_key = line.substr(0, colon).find('=') != std::string_view::npos;
        return has_key ||
               (colon != std::string_view::npos && line.find_first_of("$@") == std::string_view::npos &&
                trimmed(line.substr(0, line.find_first_of(",:"))).find(' ') == std::string_view::npos);
    }

    void read_heading(std::string_view& statement) {
        if (statement.find(':') == std::string_view::npos)
            lines_.fail("a partition starts with NAME=PKEY and a colon on one line; add the colon");
        std::string_view flags = take_item(statement, ":");
        std::string_view value = take_item(flags, ",");
        std::string_view name = take_item(value, "=");
        if (value.empty() && Scanner(name).decimal()) std::swap(name, value);
        key_ = key_for(std::string(name), trimmed(value));
        rules_.partitions.names.try_emplace(key_, name);
        keys_by_name_.try_emplace(std::string(name), key_);
        usual_ = Membership::Limited;
        while (!flags.empty()) {
            if (Scanner flag(take_item(flags, ",")); flag.eat("defmember ="))
                usual_ = membership_in(flag.rest());
        }
        is_open_ = has_partitions_ = true;
    }

    PKey key_for(const std::string& name, std::string_view written) {
        const std::uint64_t number =
            written.empty() ? 0 : lines_.need(Scanner(written).only(&Scanner::number), "a P_Key", UINT16_MAX);
        if ((number & raw(kDefaultPKey)) != 0) return static_cast<PKey>(number & raw(kDefaultPKey));
        if (const auto known = keys_by_name_.find(name); !name.empty() && known != keys_by_name_.end())
            return known->second;
        while (rules_.partitions.names.contains(PKey{++last_automatic_})) {
        }
        if (last_automatic_ > raw(kDefaultPKey))
            lines_.fail("no P_Key is left for this partition; remove some");
        return PKey{last_automatic_};
    }

    // OpenSM takes any start of a word for it, in this letter case only.
    Membership membership_in(std::string_view word) {
        if (word.empty()) return usual_;
        if (std::string_view("full").starts_with(word) || std::string_view("both").starts_with(word))
            return Membership::Full;
        if (!std::string_view("limited").starts_with(word)) {
            lines_.fail(
                "\"{}\" is no kind of member, and OpenSM would make it limited; write full, limited or both",
                printable(word.substr(0, 40)));
        }
        return Membership::Limited;
    }

    void read_member(std::string_view text) {
        const std::string_view who = take_item(text, "=");
        if (who.empty() || who == "NONE" || who == "ALL_SWITCHES") return;
        const Membership membership = membership_in(trimmed(text));
        if (who == "SELF") {
            rules_.of_manager[key_] = membership;
        } else if (who == "ALL" || who == "ALL_CAS" || who == "ALL_ROUTERS") {
            if (who != "ALL_ROUTERS") add_all(NodeKind::Adapter, membership);
            if (who != "ALL_CAS") add_all(NodeKind::Router, membership);
        } else if (const Number guid = Scanner(who).only(&Scanner::number)) {
            const EndpointId port = fabric_.find_endpoint(Guid{*guid});
            if (port != kNone) add(port, membership);
            if (port == kNone && strangers_++ == 0) first_stranger_ = lines_.number();
        } else {
            lines_.fail(
                "\"{}\" is no port GUID, nor ALL, ALL_CAS, ALL_SWITCHES, ALL_ROUTERS or SELF; correct it, or "
                "end the partition before it with ;",
                printable(who.substr(0, 40)));
        }
    }

    void add_all(NodeKind kind, Membership membership) {
        for (EndpointId id{0}; id < fabric_.endpoints().size(); ++id) {
            if (fabric_.endpoint_node(id).kind == kind) add(id, membership);
        }
    }

    void add(EndpointId port, Membership membership) {
        if (++membership_count_ > kMostMemberships)
            lines_.fail("more memberships than the limit of {}; check that it is the right file",
                        count_text(kMostMemberships));
        if (fabric_.endpoints()[port].kind != EndpointKind::Switch)
            rules_.partitions.of[port][key_] = membership;
    }

    LineReader lines_;
    const Fabric& fabric_;
    PartitionRules rules_;
    std::map<std::string, PKey> keys_by_name_;
    PKey key_ = kDefaultPKey;
    Membership usual_ = Membership::Limited;
    std::uint16_t last_automatic_ = 0;
    bool is_open_ = false, has_partitions_ = false;
    std::size_t membership_count_ = 0, strangers_ = 0;
    unsigned first_stranger_ = 0;
};

}  // namespace

PartitionRules read_partitions_conf(const std::filesystem::path& path, const Fabric& fabric,
                                    Warnings& warnings) {
    return PartitionsConfReader(path, fabric, warnings).read();
}

}  // namespace ibweave
