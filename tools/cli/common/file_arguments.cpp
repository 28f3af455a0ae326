#include "tools/cli/common/file_arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/folders/folder.h"
#include "formats/text/scanner.h"

namespace ibweave {
namespace {

namespace fs = std::filesystem;

// The name of a check that refuses nothing: the parser has no other place for a mark.
constexpr const char* kOutputMark = "output";

bool names_files(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    return option.get_positional() || type.starts_with("FILE") || type.starts_with("TABLES") ||
           type.starts_with("FABRIC");
}

bool is_output(CLI::Option& option) {
    try {
        return option.get_validator(kOutputMark) != nullptr;
    } catch (const CLI::OptionNotFound&) {
        return false;
    }
}

std::vector<fs::path> files_read_from(const fs::path& input) {
    if (!is_folder(input)) return {input == "-" ? "/dev/stdin" : input};
    std::vector<fs::path> files = dump_files_in(input);
    for (const auto& [content, found] : survey_folder(input))
        files.insert(files.end(), found.begin(), found.end());
    return files;
}

// Empty if the file is no input.
std::string argument_reading(const CLI::App& command, const fs::path& file, const CLI::Option* output) {
    std::error_code absent;
    if (!is_regular_file(file, absent)) return "";
    for (const CLI::Option* option : command.get_options()) {
        if (option == output || !names_files(*option)) continue;
        for (const std::string& input : option->results()) {
            for (const fs::path& read : files_read_from(input)) {
                if (equivalent(read, file, absent)) return option->get_name();
            }
        }
    }
    return "";
}

}  // namespace

std::vector<fs::path> dump_files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const char* name :
         {kTopologyName, kSubnetListName, kLftsName, kFdbsName, kMcfdbsName, kSl2vlName, kSlvlName,
          kPathSlsName, kVlarbName, kPKeysName, kUnansweredName, kStateName, kHostOrderName, kCountersName})
        files.push_back(folder / name);
    return files;
}

CLI::Option* as_output(CLI::Option* option) {
    return option->check(CLI::Validator().name(kOutputMark));
}

CLI::Option* sparing_inputs(const CLI::App& command, CLI::Option* output, WrittenFiles written) {
    const auto complaint = [&command, output,
                            written = std::move(written)](const std::string& path) -> std::string {
        for (const fs::path& file : written ? written(path) : std::vector<fs::path>{path}) {
            const std::string reader = argument_reading(command, file, output);
            if (reader.empty()) continue;
            return fmt::format(
                "that would overwrite {}, which is given as {}; name another place for the output",
                printable(file.string()), reader);
        }
        return "";
    };
    return as_output(output)->check(complaint);
}

CLI::Option* add_plot_option(CLI::App& command, const char* name, std::string& path, const char* help) {
    const auto complaint = [](const std::string& given) -> std::string {
        const fs::path file = given, svg = fs::path(given).replace_extension(".svg");
        if (!is_any_of(file.extension().string(), {".png", ".pdf", ".jpg", ".jpeg", ".gif", ".bmp", ".tif",
                                                   ".tiff", ".webp", ".eps", ".ps", ".svgz"}))
            return "";
        return fmt::format("plots are SVG; name it {}, and convert that with a tool such as rsvg-convert",
                           printable(svg.string()));
    };
    return sparing_inputs(command, command.add_option(name, path, help)->type_name("FILE")->check(complaint));
}

void require_one_standard_input(CLI::App& command) {
    std::vector<std::string> readers;
    for (CLI::Option* option : command.get_options()) {
        const std::size_t count = std::ranges::count(option->results(), "-");
        if (count > 0 && names_files(*option) && !is_output(*option))
            readers.insert(readers.end(), count, option->get_name());
    }
    if (readers.size() > 1)
        throw Error("only one input can be standard input, not {}; save the others in files",
                    fmt::join(readers, " and "));
}

}  // namespace ibweave
