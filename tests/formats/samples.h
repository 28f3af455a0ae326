// Most files in tests/fuzz/seeds describe this fabric, with LMC 1 for the hosts:
//
//   a (LID 4) --- 1 [left, LID 1] 2 --- 2 [right #2, LID 2] 1 --- b (LID 6)
#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <sstream>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/tables_file.h"
#include "process/scratch_folder.h"
#include "tests/support/refusal.h"

namespace ibweave {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline std::string text_of(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

inline std::string sample(const std::string& name) {
    return text_of(IBWEAVE_SOURCE_DIR "/tests/fuzz/seeds/" + name);
}

inline std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
    for (std::size_t at = text.find(old_part); at != std::string::npos;
         at = text.find(old_part, at + new_part.size())) {
        text.replace(at, old_part.size(), new_part);
    }
    return text;
}

// Each switch port's cable, without what only some formats tell.
inline std::vector<std::string> wiring(const Fabric& fabric) {
    std::vector<std::string> lines;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.cable == kNone) continue;
        const EndpointId peer =
            channel.joins_switches() ? fabric.switches()[channel.to].self : channel.endpoint;
        lines.push_back(fmt::format("{} port {} {} {} port {} LID {}", switch_name(fabric, channel.from),
                                    raw(channel.port), fabric.cable_of(id).rate.name(),
                                    endpoint_name(fabric, peer), raw(channel.peer_port),
                                    raw(fabric.endpoints()[peer].lid)));
    }
    return lines;
}

inline std::set<std::string> names_in(const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        names.insert(entry.path().filename());
    return names;
}

class FilesTest : public testing::Test {
protected:
    // Overwriting a file makes ext4 wait for the disk.
    std::filesystem::path saved(const std::string& name, const std::string& text) const {
        remove(folder.path() / name);
        return folder.write(name, text);
    }
    Fabric fabric_from(const std::string& text, const ReadOptions& options = {}) {
        return read_fabric(saved("topology", text), options, warnings);
    }
    Tables tables_from(const std::string& text, const Fabric& fabric) {
        return read_tables(saved("tables", text), fabric, warnings);
    }
    Fabric sample_fabric() { return fabric_from(sample("ibnetdiscover/capture")); }

    ScratchFolder folder;
    Warnings warnings;
};

// The text as terminals, editors and mail save it.
inline std::vector<std::string> resaved(const std::string& text) {
    return {replaced(text, "\n", "\r\n"),
            "\xEF\xBB\xBF" + text,
            replaced(text, "\t", "    "),
            replaced(text, "\t", ""),
            replaced(text, " ", "\xC2\xA0"),
            replaced(text, "\n", "\x1B[0m\n\x1B[01;31m"),
            replaced(text, "\n", "\n\n"),
            replaced("\n" + text, "\n", " \n  "),
            text.substr(0, text.size() - 1),
            "Last login: today\n[root@sm ~]# capture\n" + text + "[1]+ Done\n[root@sm ~]# "};
}

}  // namespace ibweave
