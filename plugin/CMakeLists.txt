file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ibweave_plugin MODULE ${sources})
target_include_directories(ibweave_plugin SYSTEM PRIVATE ${OPENSM_INCLUDE_DIR})
target_link_libraries(ibweave_plugin PRIVATE ibweave_frontend)
# A thread that waits for a hung mount outlives dlclose, and must keep its code.
target_link_options(ibweave_plugin PRIVATE LINKER:-z,nodelete
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(ibweave_plugin PROPERTIES
    OUTPUT_NAME ibweave LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS ibweave_plugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT plugin)
