find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One test program, test_NAME, from the sources of the current folder. CTest labels its cases NAME.
function(ibweave_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name} ${sources})
    # The time goes into the libraries; optimising the tests only slows the build.
    target_compile_options(test_${name} PRIVATE -O0)
    target_link_libraries(test_${name} PRIVATE ibweave_test_support GTest::gmock GTest::gtest_main ${ARGN})
    gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

ibweave_add_folders(*)
