// The argument names the kernel that is to have its bug.

#include <string.h>

int loop(int Extra);
int window(int Extra);
int field(int Extra);
int *allocate(int Value);
int release(int *Block, int Extra);
void print(int Value);

int main(int Argc, char **Argv) {
  const char *Bug = Argc > 1 ? Argv[1] : "";
  print(loop(strcmp(Bug, "loop") == 0) + window(strcmp(Bug, "window") == 0) +
        field(strcmp(Bug, "field") == 0) +
        release(allocate(6), strcmp(Bug, "heap") == 0));
}
