// Rules for the files that a command's arguments name: it writes over no input, and reads no stream twice.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <vector>

namespace ibweave {

using WrittenFiles = std::function<std::vector<std::filesystem::path>(const std::filesystem::path& output)>;

// The files that `route` or `dump` may write or remove in a folder of dumps.
std::vector<std::filesystem::path> dump_files_in(const std::filesystem::path& folder);

// For an option whose "-" is standard output.
CLI::Option* as_output(CLI::Option* option);

// Also has the parser refuse an `output` that would replace a file which another argument of `command` names,
// by any path or as part of a folder of dumps. `written` gives the files, unless the output is a single one.
CLI::Option* sparing_inputs(const CLI::App& command, CLI::Option* output, WrittenFiles written = nullptr);

// An output like that, for SVG. It refuses the name of another kind of picture.
CLI::Option* add_plot_option(CLI::App& command, const char* name, std::string& path, const char* help);

// After parsing. Throws Error if "-" is given for several inputs.
void require_one_standard_input(CLI::App& command);

}  // namespace ibweave
