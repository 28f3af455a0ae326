if(NOT IBWEAVE_PLUGIN)
    return()
endif()

ibweave_test(installed ibweave_e2e_support)
target_compile_definitions(test_installed PRIVATE IBWEAVE_CXX="${CMAKE_CXX_COMPILER}" IBWEAVE_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
add_dependencies(test_installed ibweave ibweave_api ibweave_mock_verbs)

# Not built here, but known to the linters.
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/*/*.cpp)
add_library(ibweave_examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(ibweave_examples PRIVATE ibweave_api)
