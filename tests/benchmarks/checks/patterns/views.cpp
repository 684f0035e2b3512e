// A lambda over views, as portability layers write a kernel.

#include "../kernels/Benchmark.h"
#include <initializer_list>

namespace {
struct View {
  View(int Rows, int Columns)
      : Data(static_cast<double *>(omp_target_alloc(
            sizeof(double) * Rows * Columns, omp_get_default_device()))),
        Rows(Rows), Columns(Columns) {}

  double &operator()(int Row, int Column) const {
    return Data[Column * Rows + Row];
  }

  double *Data;
  int Rows, Columns;
};
} // namespace

template <typename Body> static void parallelFor(int Count, Body Work) {
#pragma omp target teams distribute parallel for map(to : Work)
  for (int I = 0; I < Count; ++I)
    Work(I);
}

int main() {
  int N = atRunTime(1 << 14), Species = atRunTime(6);
  View Density(N, Species), Speed(N, Species), Rate(N, Species),
      Next(N, Species);
  double *Values = randomDoubles(N * Species),
         *Out = randomDoubles(N * Species);
  size_t Bytes = sizeof(double) * N * Species;
  int Device = omp_get_default_device(), Host = omp_get_initial_device();
  for (double *Data : {Density.Data, Speed.Data, Rate.Data})
    omp_target_memcpy(Data, Values, Bytes, 0, 0, Device, Host);

  parallelFor(N, [=](int I) {
    int Left = I ? I - 1 : N - 1;
    for (int S = 0; S < Species; ++S)
      Next(I, S) =
          Density(I, S) * Rate(I, S) - Speed(Left, S) * Density(Left, S);
  });

  omp_target_memcpy(Out, Next.Data, Bytes, 0, 0, Host, Device);
  for (int I = 0; I < N * Species; ++I) {
    double Left = Values[I % N ? I - 1 : I + N - 1];
    expectResult(Out[I], Values[I] * Values[I] - Left * Left);
  }
  return 0;
}
