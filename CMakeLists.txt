cmake_minimum_required(VERSION 3.20)
project(ibweave VERSION 0.1.0 LANGUAGES CXX)

option(IBWEAVE_PLUGIN "Build the OpenSM plugin (needs OpenSM's headers)" ON)
option(IBWEAVE_TESTS "Build the tests and benchmarks" ON)
option(IBWEAVE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Fused multiply-add would let two subnet managers on different processors compute different routes.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off $<$<BOOL:${IBWEAVE_WERROR}>:-Werror>)
# GCC 12 sees overlapping copies in std::string that are not there (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
add_compile_definitions(IBWEAVE_VERSION="${PROJECT_VERSION}")

# One static library from the sources of the current folder.
function(ibweave_library name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(ibweave_${name} STATIC ${sources})
    target_include_directories(ibweave_${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
    target_link_libraries(ibweave_${name} PUBLIC ${ARGN})
    set_property(GLOBAL APPEND PROPERTY IBWEAVE_LIBRARIES ibweave_${name})
endfunction()

# Adds each folder that matches the pattern and has a CMakeLists.txt.
function(ibweave_add_folders pattern)
    file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

ibweave_add_folders(lib/*)
ibweave_add_folders(engines)
get_property(IBWEAVE_LIBRARIES GLOBAL PROPERTY IBWEAVE_LIBRARIES)
add_subdirectory(tools)
ibweave_add_folders(packaging)
if(IBWEAVE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
