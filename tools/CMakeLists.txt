file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ibweave ${sources})
target_link_libraries(ibweave PRIVATE ${IBWEAVE_LIBRARIES} CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS ibweave COMPONENT tool)
