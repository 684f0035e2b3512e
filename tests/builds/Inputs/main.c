// Uses no OpenMP itself.

#include <stdio.h>
#include <stdlib.h>

int sum(int Count);

int main(int Argc, char **Argv) { printf("sum %d\n", sum(atoi(Argv[1]))); }
