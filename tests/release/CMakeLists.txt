if(IBWEAVE_PLUGIN)
    ibweave_test(release ibweave_frontend ibweave_testbed nlohmann_json::nlohmann_json)
    add_dependencies(test_release ibweave ibweave_plugin ibweave_probe ibweave_mock_verbs)
endif()
