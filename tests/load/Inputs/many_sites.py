"""Prints a program with the given number of bad stores, each on its own line."""

import sys

PER_FUNCTION = 50
functions = range(int(sys.argv[1]) // PER_FUNCTION)
for index in functions:
    print(f"__attribute__((noinline)) static void f{index}(volatile int *P) {{")
    print("  P[1] = 0;\n" * PER_FUNCTION, "}")
print("int main(void) {\n  int A[1];\n#pragma omp target map(A)\n  {")
print("".join(f"    f{index}(A);\n" for index in functions), "  }\n}")
