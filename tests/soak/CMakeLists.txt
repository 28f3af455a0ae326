if(IBWEAVE_PLUGIN)
    ibweave_test(soak ibweave_e2e_support)
endif()
