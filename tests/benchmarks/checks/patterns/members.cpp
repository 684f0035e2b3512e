// A member function multiplies complex numbers, and finds all through `this`.

#include "../kernels/Benchmark.h"

namespace {
struct Complex {
  double Re, Im;
};
} // namespace

static Complex *randomComplex(size_t Count) {
  return reinterpret_cast<Complex *>(randomDoubles(2 * Count));
}

namespace {
struct Spectrum {
  void filter() {
#pragma omp target teams distribute parallel for map(                          \
        to : In[0 : Count], Gain[0 : Count]) map(from : Out[0 : Count])
    for (size_t I = 0; I < Count; ++I) {
      double Re = In[I].Re * Gain[I].Re - In[I].Im * Gain[I].Im;
      double Im = In[I].Re * Gain[I].Im + In[I].Im * Gain[I].Re;
      Out[I].Re = Re;
      Out[I].Im = Im;
    }
  }

  size_t Count = atRunTime(1 << 16);
  Complex *In = randomComplex(Count), *Gain = randomComplex(Count);
  Complex *Out = randomComplex(Count);
};
} // namespace

int main() {
  Spectrum S;
  S.filter();

  for (size_t I = 0; I < S.Count; ++I) {
    Complex X = S.In[I], Y = S.Gain[I];
    expectResult(S.Out[I].Re, X.Re * Y.Re - X.Im * Y.Im);
    expectResult(S.Out[I].Im, X.Re * Y.Im + X.Im * Y.Re);
  }
  return 0;
}
