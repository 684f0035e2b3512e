// The device runtime may read the table that libomptarget makes of `indirect`
// functions.
// RUN: %build && %run
// LEVELS: -O2

#pragma omp begin declare target indirect
int seven(void) { return 7; }
#pragma omp end declare target

#ifdef __AMDGPU__
void *__llvm_omp_indirect_call_lookup(void *OnHost);
#else
static void *__llvm_omp_indirect_call_lookup(void *OnHost) { return OnHost; }
#endif

int main(void) {
  void *OnHost = (void *)seven;
  int Result = 0;
#pragma omp target firstprivate(OnHost) map(Result)
  Result = ((int (*)(void))__llvm_omp_indirect_call_lookup(OnHost))();
  return Result != 7;
}
