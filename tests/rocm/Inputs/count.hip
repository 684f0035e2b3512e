#include "Hip.h"

__attribute__((global)) void countUp(int *Values) {
  unsigned Index = __builtin_amdgcn_workitem_id_x();
  Values[Index] = Index;
}

extern "C" void countUpInHip(int *Values, unsigned Count) {
  void *Arguments[] = {&Values};
  HIP(hipLaunchKernel(reinterpret_cast<void *>(countUp), {1, 1, 1},
                      {Count, 1, 1}, Arguments, 0, nullptr));
  HIP(hipDeviceSynchronize());
}
