if(NOT IBWEAVE_PLUGIN)
    return()
endif()

add_library(ibweave_e2e_support STATIC support/subnet.cpp)
target_link_libraries(ibweave_e2e_support PUBLIC ibweave_testbed ibweave_analysis ibweave_generators GTest::gmock)
add_dependencies(ibweave_e2e_support ibweave_plugin ibweave_probe)

add_executable(join_group support/join_group.cpp)
target_link_libraries(join_group PRIVATE ibumad)

ibweave_test(e2e ibweave_e2e_support ibweave_frontend nlohmann_json::nlohmann_json)
target_compile_definitions(test_e2e PRIVATE IBWEAVE_EXAMPLES="${PROJECT_SOURCE_DIR}/fabric-sims"
                           IBWEAVE_ALERTS="${PROJECT_SOURCE_DIR}/docs/alerts.yml")
add_dependencies(test_e2e ibweave join_group ibweave_mock_verbs)

add_library(failing_new MODULE support/failing_new.cpp)
add_dependencies(test_e2e failing_new)

add_library(watcher MODULE support/watcher.cpp)
target_include_directories(watcher PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(watcher SYSTEM PRIVATE ${OPENSM_INCLUDE_DIR})
add_dependencies(test_e2e watcher)

add_library(cc_responder MODULE support/cc_responder.cpp)
target_link_libraries(cc_responder PRIVATE ${IBWEAVE_ibmad} ${IBWEAVE_ibumad} ${CMAKE_DL_LIBS})
set_target_properties(cc_responder PROPERTIES CXX_VISIBILITY_PRESET default)
add_dependencies(test_e2e cc_responder)

add_library(tap MODULE support/tap.cpp)
target_include_directories(tap PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tap PRIVATE ${IBWEAVE_ibumad} ${CMAKE_DL_LIBS})
set_target_properties(tap PROPERTIES CXX_VISIBILITY_PRESET default)
add_dependencies(test_e2e tap)
