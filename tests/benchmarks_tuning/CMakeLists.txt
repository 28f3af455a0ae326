add_executable(benchmark_tuning EXCLUDE_FROM_ALL constants.cpp figures.cpp scenarios.cpp tuning_benchmark.cpp)
target_link_libraries(benchmark_tuning PRIVATE ibweave_frontend ibweave_generators CLI11::CLI11)
