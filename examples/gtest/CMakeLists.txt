cmake_minimum_required(VERSION 3.20)
project(our_scenarios CXX)

find_package(GTest REQUIRED)
find_package(Scrim REQUIRED)

add_executable(scenario_test scenario_test.cc)
target_link_libraries(scenario_test Scrim::harness GTest::gtest_main)
target_compile_definitions(scenario_test PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}/..")
