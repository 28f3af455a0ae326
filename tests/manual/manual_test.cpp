#include <gmock/gmock.h>

#include <fstream>

#include "process/process.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

class Manual : public testing::Test {
protected:
    Outcome check(const std::filesystem::path& root) const {
        const std::string script = source_ / "tools/check_manual.py", tool = IBWEAVE_BINARY_DIR "/ibweave";
        return Process({{"python3", script, tool, "--root", root}}, folder_).finish();
    }

    const std::filesystem::path source_ = IBWEAVE_SOURCE_DIR;
    ScratchFolder folder_;
};

TEST_F(Manual, IsInStepWithTheTool) {
    const Outcome outcome = check(source_);
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
}

TEST_F(Manual, ThatIsOutOfStepIsFound) {
    const ScratchFolder tree;
    for (const char* part : {"packaging", "frontend", "examples"})
        copy(source_ / part, tree.path() / part, std::filesystem::copy_options::recursive);
    tree.write("README.md",
               "```sh\nibweave route x --fast\n```\n`ibweave fly` [a](#b)\n```cpp\nint made_up;\n```\n");
    tree.write("packaging/man/ibweave.1", ".SS route\n.SH END\n");
    std::ofstream(tree.path() / "packaging/man/ibweave-engines.7", std::ios::app) << "--gone\n";
    std::ofstream(tree.path() / "packaging/completion.bash", std::ios::app)
        << "_ibweave_words() { echo route; }\n";
    const Outcome outcome = check(tree.path());
    EXPECT_EQ(outcome.status, 1);
    for (const char* fault :
         {"no flag --fast", "no subcommand fly", "#b leads nowhere", "made_up", "has verify",
          "not those of --help", "has --gone", "disagree on --from", "choices of `route --lanes`"})
        EXPECT_THAT(outcome.output, HasSubstr(fault));
}

}  // namespace
}  // namespace ibweave
