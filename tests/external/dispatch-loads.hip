// What the dispatch provides is not checked: no runtime has allocated it.
// RUN: %hip %external -O2 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@__asan'

struct Arguments {
  int Values[64];
};

// CHECK: call void @__asan_store4(
extern "C" __attribute__((global)) void kernel(Arguments Args, int *Out) {
  *Out = Args.Values[7] + __builtin_amdgcn_workgroup_size_x() +
         __builtin_amdgcn_grid_size_x();
}
