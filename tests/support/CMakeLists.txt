ibweave_library(test_support ibweave_fabric)
target_compile_definitions(ibweave_test_support PUBLIC
    IBWEAVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" IBWEAVE_BINARY_DIR="${PROJECT_BINARY_DIR}")
