add_unit_tests(PrintTests SOURCES PrintTest.cpp LIBRARIES sanitizer)
