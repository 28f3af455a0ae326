ibweave_library(engines ibweave_routing ibweave_analysis ibweave_formats CLI11::CLI11)
if(IBWEAVE_PLUGIN)
    add_subdirectory(plugin)
endif()
