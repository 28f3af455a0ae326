cmake_minimum_required(VERSION 3.20)
project(pull_a_cable LANGUAGES CXX)

find_package(ibweave REQUIRED)
add_executable(pull_a_cable pull_a_cable.cpp)
target_link_libraries(pull_a_cable PRIVATE ibweave::ibweave)
