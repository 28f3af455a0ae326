# One entry for CTest, so that all cases share one Chromium.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_browser ${sources})
target_compile_options(test_browser PRIVATE -O0)
target_link_libraries(test_browser PRIVATE ibweave_test_support ibweave_report ibweave_generators ibweave_process
    nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
add_test(NAME Browser COMMAND test_browser)
set_tests_properties(Browser PROPERTIES LABELS browser TIMEOUT 300)
