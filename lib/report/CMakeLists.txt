ibweave_library(report ibweave_findings nlohmann_json::nlohmann_json)

# The page's style and script become string constants. A script may use those before it.
function(read_assets variable)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/assets/)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(asset IN LISTS ARGN)
        file(READ ${asset} text)
        string(APPEND all "${text}")
    endforeach()
    set(${variable} "${all}" PARENT_SCOPE)
endfunction()

read_assets(PAGE_STYLE page.css)
read_assets(PAGE_SCRIPT parts.js search.js viewport.js marks.js figure.js links.js)
configure_file(page/page_assets.cpp.in page_assets.cpp @ONLY)
target_sources(ibweave_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
