# An application that knows nothing of the sanitizer.
cmake_minimum_required(VERSION 3.25)
project(application Fortran C)

add_library(solver SHARED solver.f90)
add_executable(from-fortran main.f90 scale.c)
target_link_libraries(from-fortran PRIVATE solver)
