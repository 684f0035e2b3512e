// Passes blocks of the device heap to and from an older library, often enough that
// both reuse what they have freed.

#include "Test.h"

int *allocate(int Value);
int release(int *Block, int Extra);

int main(void) {
  for (int I = 0; I < 600; ++I) {
    int *Block = allocate(I), Value = 0;
#pragma omp target map(Block, Value)
    {
      Value = *Block;
      free(Block);
      Block = malloc(sizeof(int));
      *Block = Value + 1;
    }
    EXPECT_EQ(release(Block, 0), I + 1);
  }
}
