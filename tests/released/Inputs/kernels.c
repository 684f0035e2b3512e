// One kernel for each part of the ABI. With Extra = 1, each has a bug. The files
// in 0.1.0/ hold these line numbers.

#include <stdio.h>
#include <stdlib.h>

enum { Count = 64 };

int loop(int Extra) {
  int Values[Count];
#pragma omp target map(from : Values)
  for (int I = 0; I < Count + Extra; ++I)
    Values[I] = I;
  return Values[5];
}

int window(int Extra) {
  int Table[Count] = {[Count - 1] = 5}, Picks[Count] = {Count - 1 + Extra};
  int *From = Table, *At = Picks;
#pragma omp target teams distribute parallel for map(From[0 : Count],          \
                                                         At[0 : Count])
  for (int I = 0; I < Count; ++I)
    At[I] = From[At[I]];
  return Picks[0];
}

int field(int Extra) {
  int Values[Count] = {0};
  struct {
    int Size;
    int *Data;
  } Grid = {Count + Extra, Values};
#pragma omp target teams distribute parallel for map(Grid, Grid.Data[0 : Count])
  for (int I = 0; I < Grid.Size; ++I)
    Grid.Data[I] = I;
  return Values[5];
}

int *allocate(int Value) {
  int *Block = NULL;
#pragma omp target map(from : Block)
  {
    Block = malloc(sizeof(int));
    *Block = Value;
  }
  return Block;
}

int release(int *Block, int Extra) {
  int Value = 0;
#pragma omp target is_device_ptr(Block) map(from : Value)
  {
    Value = *Block;
    free(Block);
    if (Extra)
      Value = *(volatile int *)Block;
  }
  return Value;
}

void print(int Value) {
#pragma omp target
  printf("%s %d, %.1f\n", "the device prints", Value, Value / 2.0);
}
