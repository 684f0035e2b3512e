# An ordinary project, which knows nothing of the sanitizer.
cmake_minimum_required(VERSION 3.25)
project(example C)

find_package(OpenMP REQUIRED)
add_executable(bug ../bug.c)
target_link_libraries(bug PRIVATE OpenMP::OpenMP_C)

enable_testing()
add_test(NAME fill COMMAND bug)
