ibweave_test(live ibweave_live ibweave_generators ibweave_testbed)
# Stands in for libibverbs, so that `doctor` never meets the host's adapters.
add_library(ibweave_mock_verbs MODULE mock/verbs.cpp)
set_target_properties(ibweave_mock_verbs PROPERTIES CXX_VISIBILITY_PRESET default)
add_executable(mock_multicast_group mock/multicast_group.cpp)
target_link_libraries(mock_multicast_group PRIVATE ${IBWEAVE_ibmad})
# ibsim's library must be first in the programs that it is preloaded into, which ASan does not allow.
target_compile_options(mock_multicast_group PRIVATE -fno-sanitize=all)
target_link_options(mock_multicast_group PRIVATE -fno-sanitize=all)
add_dependencies(test_live ibweave ibweave_mock_verbs mock_multicast_group)
if(IBWEAVE_PLUGIN)
    add_dependencies(test_live ibweave_plugin)
endif()
