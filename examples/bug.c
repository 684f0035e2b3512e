// The map clause forgets that a pixel has four bytes.
#include <stdio.h>
#include <stdlib.h>

static void fill(unsigned char *Image, int Pixels) {
#pragma omp target teams distribute parallel for map(from : Image[0 : Pixels])
  for (int I = 0; I < 4 * Pixels; ++I)
    Image[I] = 255;
}

int main(void) {
  int Pixels = 1000;
  unsigned char *Image = calloc(Pixels, 4);
  fill(Image, Pixels);
  printf("the last byte is %d\n", Image[4 * Pixels - 1]);
  free(Image);
}
