ibweave_library(testbed ibweave_formats ibweave_analysis ibweave_process ${CMAKE_DL_LIBS})
# The probe is a plugin of its own.
get_target_property(sources ibweave_testbed SOURCES)
list(FILTER sources EXCLUDE REGEX "/probe/[^/]*$")
set_target_properties(ibweave_testbed PROPERTIES SOURCES "${sources}")
find_file(IBWEAVE_UMAD2SIM libumad2sim.so
          PATHS /usr/local/lib /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 PATH_SUFFIXES umad2sim)
if(IBWEAVE_UMAD2SIM)
    set(umad2sim ${IBWEAVE_UMAD2SIM})
elseif(CMAKE_LIBRARY_ARCHITECTURE)
    set(umad2sim /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/umad2sim/libumad2sim.so)
else()
    set(umad2sim /usr/lib64/umad2sim/libumad2sim.so)
endif()
file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(ibweave_testbed PRIVATE IBWEAVE_UMAD2SIM="${umad2sim}"
                                                   IBWEAVE_LIBDIR_FROM_BINDIR="${libdir_from_bindir}")

if(IBWEAVE_PLUGIN)
    add_subdirectory(probe)
endif()
