find_package(benchmark REQUIRED)
add_executable(benchmark_api EXCLUDE_FROM_ALL api_benchmark.cpp)
target_link_libraries(benchmark_api PRIVATE ibweave_api benchmark::benchmark)
