#include <fstream>
#include <sstream>

#include "formats/folders/fabric_file.h"
#include "tests/cli/tool.h"

namespace ibweave {
namespace {

TEST_F(Tool, GenWritesWhatTheReaderReads) {
    const nlohmann::json result =
        json(0, {"gen", "kns:3,2,2", "--cut", "2", "--absent", "1", "--lmc", "1", "-o", "kns.net"});
    EXPECT_EQ(result["switch_cables"], 16);
    Warnings warnings;
    const Fabric fabric = read_fabric(folder_.path() / "kns.net", {}, warnings);
    EXPECT_EQ(fabric.hosts().size(), 17);
    EXPECT_EQ(fabric.endpoints()[fabric.hosts()[0]].lid_count, 2);
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Tool, GenRefusesABadSpecAndWritesNothing) {
    EXPECT_THAT(printed(2, {"gen", "kns:99,9,9", "-o", "kns.net"}), testing::HasSubstr("49151"));
    EXPECT_FALSE(std::filesystem::exists(folder_.path() / "kns.net"));
    EXPECT_THAT(printed(2, {"gen", "ring:5,1", "--cut", "-1"}), testing::HasSubstr("--cut"));
}

// Also shows that the generators' random choices are the same on this platform as where the files were made.
TEST_F(Tool, GenMakesEachExampleByTheCommandInItsReadme) {
    const std::filesystem::path examples = IBWEAVE_SOURCE_DIR "/fabric-sims";
    std::ifstream readme(examples / "README.md");
    std::ptrdiff_t made = 0;
    for (std::string line; std::getline(readme, line);) {
        const std::size_t command = line.find("`ibweave gen ");
        if (!line.starts_with("| ") || command == std::string::npos) continue;
        std::istringstream words(line.substr(command + 9, line.rfind('`') - command - 9));
        const std::string name = line.substr(2, line.find(' ', 2) - 2);
        std::ostringstream kept;
        kept << std::ifstream(examples / name / "fabric.net").rdbuf();
        EXPECT_TRUE(printed(0, {std::istream_iterator<std::string>(words), {}}) == kept.str()) << name;
        ++made;
    }
    EXPECT_EQ(made + 1, std::distance(std::filesystem::directory_iterator(examples), {}));
}

}  // namespace
}  // namespace ibweave
