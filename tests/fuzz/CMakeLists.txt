option(IBWEAVE_FUZZ "Build the fuzzer, and the libraries that it tests with ASan and UBSan (needs clang)" OFF)
set(parsers ibweave_frontend ibweave_inputs ibweave_fabric ibweave_formats ibweave_generators ibweave_sim ibweave_live
    ibweave_cabling ibweave_counters)
if(IBWEAVE_FUZZ)
    # Coverage guides the fuzzer through these, and would only slow all that links them.
    foreach(library IN LISTS parsers)
        target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    # These would come after a choice of checks in CXXFLAGS, and undo it.
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
        target_compile_options(ibweave_base PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
        target_compile_definitions(ibweave_base PUBLIC _GLIBCXX_ASSERTIONS)
        target_link_options(ibweave_base INTERFACE -fsanitize=address,undefined)
    endif()
    add_executable(ibweave_fuzz fuzz.cpp)
    target_link_options(ibweave_fuzz PRIVATE -fsanitize=fuzzer)
else()
    # Not built, but known to the linters.
    add_library(ibweave_fuzz OBJECT EXCLUDE_FROM_ALL fuzz.cpp)
endif()
target_link_libraries(ibweave_fuzz PRIVATE ${parsers})
target_compile_definitions(ibweave_fuzz PRIVATE IBWEAVE_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
