#include <sys/resource.h>

#include "formats/text/output_file.h"
#include "tests/formats/samples.h"

namespace ibweave {
namespace {

using OutputTest = FilesTest;

// Replaces "first" and "second" in the folder, with `mishap` between the two.
void replace_two_files(const std::filesystem::path& path, const std::function<void()>& mishap) {
    OutputFolder output(path);
    output.add("first").write("new");
    mishap();
    output.add("second").write(std::string(1 << 20, 'x'));
    output.commit();
}

TEST_F(OutputTest, AFileAppearsOnlyWhenCommitted) {
    const auto path = folder.write("file", "old");
    { OutputFile(path).write(std::string(1 << 20, 'x')); }
    EXPECT_EQ(folder.read("file"), "old");
    write_file(path, "new");
    EXPECT_EQ(folder.read("file"), "new");
    EXPECT_THAT(names_in(folder.path()), ElementsAre("file"));
}

TEST_F(OutputTest, KeepsALinkAndThePermissions) {
    using std::filesystem::perms;
    const auto target = folder.write("target", "old");
    permissions(target, perms::owner_read | perms::owner_write);
    create_symlink(target, folder.path() / "link");
    write_file(folder.path() / "link", "new");
    EXPECT_EQ(folder.read("target"), "new");
    EXPECT_EQ(status(target).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(OutputTest, NamesTheCauseOfAFailure) {
    EXPECT_THAT(refusal([] { write_file("/dev/full", "text"); }), HasSubstr("No space left"));
    EXPECT_THAT(refusal([&] { write_file(folder.path() / "absent/file", ""); }), HasSubstr("No such file"));
    EXPECT_THAT(refusal([&] { OutputFolder output(folder.write("file", "") / "folder"); }),
                HasSubstr("cannot create"));
}

TEST_F(OutputTest, RunningOutOfSpaceLeavesTheFolderAsItWas) {
    folder.write("first", "old");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{4096, usual.rlim_max};
    const auto usual_action = std::signal(SIGXFSZ, SIG_IGN);
    const std::string message =
        refusal([&] { replace_two_files(folder.path(), [&] { setrlimit(RLIMIT_FSIZE, &small); }); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, usual_action);
    EXPECT_THAT(message, HasSubstr("cannot write"));
    EXPECT_THAT(names_in(folder.path()), ElementsAre("first"));
    EXPECT_EQ(folder.read("first"), "old");
}

TEST_F(OutputTest, ASignalEndsTheProgramAndLeavesNothing) {
    folder.write("first", "old");
    for (const auto& path : {folder.path(), folder.path() / "new"}) {
        EXPECT_EXIT(refusal([&] { replace_two_files(path, [] { std::raise(SIGTERM); }); }),
                    testing::KilledBySignal(SIGTERM), "");
    }
    EXPECT_THAT(names_in(folder.path()), ElementsAre("first"));
    EXPECT_EQ(folder.read("first"), "old");
}

}  // namespace
}  // namespace ibweave
