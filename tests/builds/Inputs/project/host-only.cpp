#include <cstdio>

int main() { std::puts("no kernel here"); }
