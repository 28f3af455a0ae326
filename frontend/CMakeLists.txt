ibweave_library(frontend ibweave_manager ibweave_engines CLI11::CLI11 nlohmann_json::nlohmann_json
                ${CMAKE_DL_LIBS})
