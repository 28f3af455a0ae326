# Optimised, unlike the tests: a long soak spends its time here.
add_library(ibweave_fake_fabric STATIC fake/fake_fabric.cpp fake/fake_opensm.cpp fake/inspection.cpp fake/mishaps.cpp
            fake/promises.cpp)
target_link_libraries(ibweave_fake_fabric PUBLIC ibweave_frontend ibweave_generators)

ibweave_test(manager ibweave_fake_fabric)
