cmake_minimum_required(VERSION 3.20)
project(our_properties CXX)

find_package(Scrim REQUIRED COMPONENTS testing)

add_executable(ranges_test ranges_test.cc)
target_link_libraries(ranges_test Scrim::testing GTest::gmock_main)
target_compile_definitions(ranges_test PRIVATE FOLDER="${PROJECT_SOURCE_DIR}")
