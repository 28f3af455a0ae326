add_library(ibweave_probe MODULE probe.cpp)
target_include_directories(ibweave_probe PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(ibweave_probe SYSTEM PRIVATE ${OPENSM_INCLUDE_DIR})
install(TARGETS ibweave_probe LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/ibweave COMPONENT plugin)
