include(CMakePackageConfigHelpers)

# The name libibweave.so is the plugin's, by which opensm.conf loads it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ibweave_api SHARED ${sources})
target_include_directories(ibweave_api PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ibweave_api PUBLIC cxx_std_20)
target_link_libraries(ibweave_api PRIVATE ibweave_frontend ibweave_generators ibweave_sim)
target_link_options(ibweave_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(ibweave_api PROPERTIES
    OUTPUT_NAME ibweave-routing EXPORT_NAME ibweave VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    CXX_VISIBILITY_PRESET default LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

install(TARGETS ibweave_api EXPORT ibweave LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ibweave TYPE INCLUDE COMPONENT development)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ibweave)
install(EXPORT ibweave FILE ibweaveConfig.cmake NAMESPACE ibweave:: DESTINATION ${package_folder} COMPONENT development)
write_basic_package_version_file(ibweaveConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ibweaveConfigVersion.cmake DESTINATION ${package_folder} COMPONENT development)

# Relative to the file itself, so that it holds under any prefix.
file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(ibweave.pc.in ibweave.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ibweave.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
