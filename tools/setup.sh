# shellcheck shell=bash disable=SC2034
# Sourced by demo.sh, test.sh and .ci/: installs Debian packages, and configures the build.

BUILD_PACKAGES=(
    cmake g++ ninja-build libcli11-dev libfmt-dev nlohmann-json3-dev
    libopensm-dev libibumad-dev libibmad-dev libibnetdisc-dev libibverbs-dev
    ibsim-utils libumad2sim0 infiniband-diags opensm
)
TEST_PACKAGES=(
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev binutils ibutils chromium graphviz pkgconf procps python3
)
# Debian's default clang-tidy also searches the system's headers, and takes twice as long.
LINT_PACKAGES=(clang-format clang-tidy-22 shellcheck)
SANITIZER_PACKAGES=(clang libclang-rt-dev llvm)
OUTSIDE_PACKAGES=(libsimgrid-dev openmpi-bin libhwloc15 libnuma1 libpam0g iproute2 jq)
PACKAGING_PACKAGES=(build-essential ccache debhelper git lintian)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
    # An opensm from another source counts too: Debian's must not land on top of it.
    if [[ $1 == opensm ]] && PATH=$PATH:/usr/local/sbin:/usr/sbin command -v opensm >/dev/null; then
        return 0
    fi
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# Debian's opensm package starts a subnet manager on every port, and again at each boot. It respects a mask
# (systemd) and stop links (SysV init) that are there before it, so no moment is left unguarded.
keep_opensm_service_off() {
    local unit=/etc/systemd/system/opensm.service level
    if [[ -e $unit && $(readlink "$unit") != /dev/null ]]; then
        echo "$unit exists although opensm is not installed; remove it, or install opensm yourself." >&2
        exit 2
    fi
    as_root mkdir -p /etc/systemd/system /etc/rc{0..6}.d
    as_root ln -sfn /dev/null "$unit"
    for level in {0..6}; do
        as_root rm -f /etc/rc"$level".d/S??opensm
        as_root ln -sfn ../init.d/opensm "/etc/rc$level.d/K01opensm"
    done
    echo "The opensm service stays off. docs/installing.md says how to turn it on."
}

# Installs those of the named packages that are missing.
install_packages() {
    local package plan masked=false missing=()
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here, so nothing is installed. docs/installing.md lists what is needed." >&2
        return
    fi
    for package; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}"
    local install=(apt-get install --yes -qq --no-install-recommends --no-remove "${missing[@]}")
    as_root apt-get update -qq
    plan=$("${install[@]}" --simulate)
    if ! is_installed opensm; then
        keep_opensm_service_off
        masked=true
    elif grep -q '^Inst opensm ' <<<"$plan"; then
        echo "That would upgrade opensm, and restart its subnet manager. Do it yourself when it suits." >&2
        exit 2
    fi
    # needrestart would otherwise restart services, a subnet manager among them.
    as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 "${install[@]}" >/dev/null
    # The package adds this link despite the mask, under which it has no effect.
    if $masked; then as_root rm -f /etc/systemd/system/network-online.target.wants/opensm.service; fi
}

# unpack_packages FOLDER PACKAGE... Their files go below that folder, and none of their scripts runs.
unpack_packages() {
    local downloads package
    downloads=$(mktemp -d)
    as_root apt-get update -qq
    (cd "$downloads" && apt-get download -qq "${@:2}")
    for package in "$downloads"/*.deb; do dpkg-deb --extract "$package" "$1"; done
    rm -r "$downloads"
}

# unpack_promtool FOLDER. Installing its package would start a Prometheus server.
unpack_promtool() {
    [[ ! -x $1/promtool ]] || return 0
    unpack_packages "$1/prometheus" prometheus
    mv "$1/prometheus/usr/bin/promtool" "$1"
    rm -r "$1/prometheus"
}

# configure FOLDER [CMAKE-OPTION...]. A folder that is configured already keeps its generator and its units.
configure() {
    local folder=$1 fresh=()
    shift
    [[ -f $folder/CMakeCache.txt ]] || fresh=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=64)
    cmake -S . -B "$folder" --log-level=WARNING "${fresh[@]}" "$@"
}

# with_compiler_cache BASE COMMAND... Paths count from BASE, so that builds in two places share their objects.
# The cache is not in HOME, which debhelper replaces.
with_compiler_cache() {
    CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$1 CCACHE_DIR=$PWD/build/ccache \
        CCACHE_CONFIGPATH=$PWD/.ci/ccache.conf "${@:2}"
}

CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL
