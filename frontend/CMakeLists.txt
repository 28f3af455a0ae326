ibweave_library(frontend ibweave_control ibweave_engines ibweave_formats CLI11::CLI11 nlohmann_json::nlohmann_json
                ${CMAKE_DL_LIBS})
