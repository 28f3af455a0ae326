// What `cmake --install` gives, moved to another prefix, and the examples built against it.
#include "generators/generate.h"
#include "tests/e2e/support/subnet.h"

namespace ibweave {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Installed : public testing::Test {
protected:
    void SetUp() override {
        shell("cmake --install " IBWEAVE_BINARY_DIR
              " --prefix first && mv first prefix && cp -r prefix/share/doc/ibweave/examples .");
    }

    std::string shell(const std::string& script, int status = 0) const {
        const Outcome outcome =
            Process({{"bash", "-euo", "pipefail", "-c", script},
                     {{"CXX", IBWEAVE_CXX}, {"LIB", folder.path() / "prefix" / IBWEAVE_LIBDIR}}},
                    folder)
                .finish(Seconds(200));
        EXPECT_EQ(outcome.status, status) << script << '\n' << outcome.output << outcome.errors;
        return outcome.output + outcome.errors;
    }
    // Runs the commands of a task's page, and gives their exit codes in order. `prelude` is more shell before
    // them.
    std::string run_page(const std::string& name, const std::string& prelude = "") const {
        return shell("PATH=$PWD/prefix/bin:$PATH:/usr/sbin\n" + prelude +
                     "\nsed -n '/^```sh/,/^```$/{/^```/!p}' prefix/share/doc/ibweave/docs/tasks/" + name +
                     " | while read -r line; do eval \"$line\" </dev/null >>printed 2>&1 && echo -n 0 || "
                     "echo -n $?; done");
    }
    // With an old standard as the default, which the package must raise.
    void build(const std::string& example) const {
        shell("cmake -S examples/" + example +
              " -B built -G Ninja -DCMAKE_PREFIX_PATH=$PWD/prefix -DCMAKE_CXX_STANDARD=11 "
              "-DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' && cmake --build built");
    }

    const ScratchFolder folder;
};

TEST_F(Installed, HeadersCompileAloneAndShowNothingElse) {
    shell(
        "for header in prefix/include/ibweave/*.h; do"
        "  $CXX -std=c++17 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I prefix/include -x c++ - "
        "<<<\"#include <ibweave/${header##*/}>\"; "
        "done");
    EXPECT_EQ(shell("! grep -rh '#include' prefix/include | grep -vE '<[a-z_]+>|\"ibweave/'"), "");
    EXPECT_EQ(shell("! nm -DC --defined-only $LIB/libibweave-routing.so | grep -vE ' (IBWEAVE_1|([a-z ]+ for "
                    ")?ibweave::v1::)'"),
              "");
    EXPECT_THAT(shell("readelf -d $LIB/libibweave-routing.so"),
                testing::AllOf(HasSubstr("[libibweave-routing.so.0]"),
                               testing::Not(ContainsRegex("osm|opensm|umad"))));
}

TEST_F(Installed, ServesAProgramByCMakeAndByPkgConfig) {
    build("program");
    const std::string output = shell("built/pull_a_cable tables");
    EXPECT_THAT(output, ContainsRegex("^SAFE.*dark pairs: 0\n"));
    shell("prefix/bin/ibweave verify tables");
    EXPECT_EQ(shell("$CXX examples/program/*.cpp $(PKG_CONFIG_PATH=$LIB/pkgconfig pkg-config --cflags --libs "
                    "ibweave) && "
                    "LD_LIBRARY_PATH=$LIB:${LD_LIBRARY_PATH-} ./a.out"),
              output);
}

TEST_F(Installed, ServesAnEngineInTheToolAndInOpensm) {
    build("engine");
    shell("prefix/bin/ibweave gen torus:4,4:2 > torus.net");
    EXPECT_THAT(shell("prefix/bin/ibweave route torus.net -e bfs --engine-file built/libbfs.so"),
                ContainsRegex("^SAFE.*bfs: .*by breadth-first up/down;"));
    EXPECT_THAT(
        shell("prefix/bin/ibweave try torus.net -e bfs,updown --engine-file built/libbfs.so --fail uplink"),
        ContainsRegex("\nbfs [^\n]* safe\n"));

    const std::string options =
        "event_plugin_options --engine-file " + (folder.path() / "built/libbfs.so").string();
    folder.write("opensm.conf", "routing_engine bfs,no_fallback\n" + options + "\n");
    EXPECT_THAT(shell("LD_PRELOAD=" IBWEAVE_BINARY_DIR
                      "/libibweave_mock_verbs.so prefix/bin/ibweave doctor --no-fabric -F opensm.conf",
                      1),
                ContainsRegex("ok +routing_engine"));
    OpensmSettings settings = with_engines("bfs", {options});
    settings.plugins = {folder.path() / "prefix" / IBWEAVE_LIBDIR / "libibweave.so"};
    Trial trial(generate("torus:4,4:2"), settings);
    const RecordedSweep first = routed(trial);
    EXPECT_TRUE(is_safe(first));
    trial.unplug(first.fabric.channel(SwitchId(5), Port{3}).cable);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_THAT(trial.sm().sweep_log(), ContainsRegex("bfs: .*changed tables in [0-9]+ stages?"));
}

TEST_F(Installed, DesignsANetworkAsItsPageSays) {
    EXPECT_EQ(run_page("design-a-network.md"), "000000") << folder.read("printed");
    EXPECT_THAT(folder.read("printed"), ContainsRegex("[*] +full tree +xgft:20,20:1,10:1,2 +400 +30 "));
    EXPECT_THAT(folder.read("printed"),
                ContainsRegex("hyperx:20:20:1 +400 +20 [^\n]* 99% +[0-9]+% +20 +50% "));
}

TEST_F(Installed, StudiesATopologyAsItsPageSays) {
    EXPECT_EQ(run_page("study-a-topology.md"), "01000000") << folder.read("printed");
    EXPECT_EQ(shell("wc -l <runs.csv"), "19\n");
    EXPECT_THAT(folder.read("uniform.svg"), HasSubstr(">trial/nue"));
}

// The subnet is ibsim's. The servers are folders, where stand-ins play ssh and ib_write_bw, and one of them
// is slow.
TEST_F(Installed, AcceptsAClusterAsItsPageSays) {
    Trial trial(generate("xgft:4,3:1,2", {}, {.rate = {4, SignallingRate::Edr}}), with_engines("weave"));
    routed(trial);
    std::string on_ibsim = "env OSM_CACHE_DIR=$PWD";
    for (const auto& [name, value] : trial.sim().attach({{IBWEAVE_BINARY_DIR "/ibweave"}}).environment)
        on_ibsim += value.empty() ? " env -u " + name : fmt::format(" env {}='{}'", name, value);
    const std::string prelude = "stand_ins=" IBWEAVE_SOURCE_DIR "/tests/pairs dump=\"" + on_ibsim + R"("
        mkdir bin && ln -s $stand_ins/ib_write_bw.sh bin/ib_write_bw && PATH=$PWD/bin:$PATH
        ssh() { IBWEAVE_SYSFS=$PWD/hosts/$3/sys "${@:4}"; }
        export -f ssh
        ibweave() {
            [[ $1 == dump ]] || { command ibweave "$@"; return; }
            eval "$dump" ibweave "$@" && $stand_ins/fake_hosts.sh today hosts && echo 50 >hosts/node00005/gbps
        })";
    EXPECT_EQ(run_page("accept-a-cluster.md", prelude), "0000101") << folder.read("printed");
    EXPECT_THAT(folder.read("printed"), ContainsRegex("1 fault found.*the adapter \"node00005 HCA-1\""));
    folder.write("odd.csv",
                 "round,source,destination\n1,$(touch pwned) HCA-1,node00001 HCA-1\n1,node00002 "
                 "HCA-1,-oProxyCommand=x\n");
    EXPECT_THAT(shell("prefix/bin/ibweave-run-pairs odd.csv odd", 1), HasSubstr("0 of 2 tests ran"));
}

TEST(EngineFile, ThatDoesNotLoadLeavesTheOtherEnginesRouting) {
    Trial trial(generate("ring:4,1"),
                with_engines("bfs,updown", {"event_plugin_options --engine-file libmissing.so"}));
    EXPECT_TRUE(is_safe(routed(trial)));
    EXPECT_THAT(trial.sm().log(), ContainsRegex("an engine did not load: [^\n]*libmissing.so"));
}

}  // namespace
}  // namespace ibweave
