# The plugin that scripts/lint loads into clang-tidy.

add_library(tidy-plugin MODULE SkipSystemHeaders.cpp)
target_compile_options(tidy-plugin PRIVATE -O0)
target_link_libraries(tidy-plugin PRIVATE project-settings)
