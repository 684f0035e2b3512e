// Runs a loop that goes one element too far, under the runtime in watch.c.
#include "watch.h"
#include <inttypes.h>
#include <stdio.h>

struct Watch Watched;
#pragma omp declare target(Watched)

enum { Count = 100 };

int main(void) {
  // One spare element, since nothing stops the bad store.
  int Storage[Count + 1] = {0};
  int *Data = Storage;
#pragma omp target data map(Data[0 : Count + 1]) use_device_ptr(Data)
  {
    Watched.Begin = (uint64_t)Data;
    Watched.End = (uint64_t)(Data + Count);
#pragma omp target update to(Watched)
#pragma omp target teams distribute parallel for is_device_ptr(Data)
    for (int I = 0; I <= Count; ++I)
      Data[I] = I;
#pragma omp target update from(Watched)
  }
  printf("read %" PRIu64 ", written %" PRIu64 ", overrun %" PRIu64 "\n",
         Watched.Read, Watched.Written, Watched.Overrun);
}
