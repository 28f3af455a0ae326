#!/bin/bash
# Installs what is missing, builds with warnings as errors, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure build -DIBWEAVE_TESTS=ON -DIBWEAVE_WERROR=ON
unpack_promtool build
cmake --build build
ctest --test-dir build --parallel "$(($(nproc) + 1))" --output-on-failure --no-tests=error "$@"
