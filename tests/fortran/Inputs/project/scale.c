void scale(int *Values, int Count) {
#pragma omp target teams distribute parallel for map(Values[0 : Count])
  for (int I = 0; I < Count; ++I)
    Values[I] *= 2;
}
