#include <gmock/gmock.h>

#include "process/process.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

class Includes : public testing::Test {
protected:
    Outcome check(const std::filesystem::path& root) const {
        return Process({{"python3", IBWEAVE_SOURCE_DIR "/tools/check_includes.py", root}}, folder_).finish();
    }

    // What the check says of a copy of the libraries with one more file.
    std::string complaint_about(const std::string& file, const std::string& text) const {
        const ScratchFolder tree;
        for (const char* part : {"lib", "engines", "include", "docs"}) {
            std::filesystem::copy(std::filesystem::path(IBWEAVE_SOURCE_DIR) / part, tree.path() / part,
                                  std::filesystem::copy_options::recursive);
        }
        create_directories((tree.path() / file).parent_path());
        tree.write(file, text);
        const Outcome outcome = check(tree.path());
        EXPECT_EQ(outcome.status, 1) << file << ": " << text;
        return outcome.output;
    }

    ScratchFolder folder_;
};

TEST_F(Includes, PointOneWay) {
    const Outcome outcome = check(IBWEAVE_SOURCE_DIR);
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
}

TEST_F(Includes, ThatPointTheWrongWayAreFound) {
    EXPECT_THAT(complaint_about("lib/analysis/verify/new.h", "\n#include \"graph/search.h\"\n"),
                HasSubstr("new.h:2: lib/analysis/verify may not include lib/graph"));
    EXPECT_THAT(complaint_about("lib/routing/trees/new.h", "#include \"../balance/loads.h\"\n"),
                HasSubstr("may not include lib/routing/balance"));
    EXPECT_THAT(complaint_about("lib/pipeline/new.cpp", "#include <engines/registry.h>\n"),
                HasSubstr("may not include engines"));
    EXPECT_THAT(complaint_about("lib/testbed/new.cpp", "#include <opensm/osm_log.h>\n"),
                HasSubstr("may not include OpenSM"));
    EXPECT_THAT(complaint_about("lib/new/new.h", ""), HasSubstr("lib/new is not in docs/architecture.md"));
}

}  // namespace
}  // namespace ibweave
