cmake_minimum_required(VERSION 3.20)
project(bfs LANGUAGES CXX)

find_package(ibweave REQUIRED)
add_library(bfs MODULE bfs.cpp)
target_link_libraries(bfs PRIVATE ibweave::ibweave)
