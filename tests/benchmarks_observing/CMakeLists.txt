if(NOT IBWEAVE_PLUGIN)
    return()
endif()

add_executable(benchmark_observing EXCLUDE_FROM_ALL observing_benchmark.cpp)
find_package(benchmark REQUIRED)
target_link_libraries(benchmark_observing PRIVATE ibweave_e2e_support benchmark::benchmark_main)
add_dependencies(benchmark_observing watcher)
