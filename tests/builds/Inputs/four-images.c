#include <stdio.h>
#include <stdlib.h>

int sum(int Count), twice(int Count), stock(int Count), own(int Count);

int main(int Argc, char **Argv) {
  int Sums[] = {sum(8), twice(atoi(Argv[1])), stock(8), own(8)};
  printf("%d %d %d %d\n", Sums[0], Sums[1], Sums[2], Sums[3]);
}
