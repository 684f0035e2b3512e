// DEFINE: %{notes} = llvm-readelf --notes %t | FileCheck %s \
// DEFINE:   --implicit-check-not=hidden_hostcall_buffer
// DEFINE: %{compile} = %hip %external --no-gpu-bundle-output %s -o %t
// RUN: %make_runtime -O2 %examples/runtime/watch.c -DWatched=Watch -o %t.bc

// RUN: %{compile} -c -O0 && %{notes}
// RUN: %{compile} -c -O2 && %{notes}
// RUN: %{compile} -c -O0 %lib=%t.bc && %{notes}
// RUN: %{compile} -c -O2 %lib=%t.bc -DINDIRECT && %{notes}
// RUN: %{compile} -c -O0 -DHOSTCALL && %{notes} --check-prefixes=CHECK,HOSTCALL
// RUN: %{compile} -c -O2 -DHOSTCALL && %{notes} --check-prefixes=CHECK,HOSTCALL

// With relocatable code, only the link knows what a callee needs.
// RUN: %hip %external -O1 -fgpu-rdc -c %s -DEXTERNAL -o %t.caller.o
// RUN: %amdgcn %external -O1 -flto -mcpu=gfx1100 -c %inputs/copy.c -o %t.callee.o
// RUN: %clang --target=amdgcn-amd-amdhsa %external -mcpu=gfx1100 \
// RUN:   %t.caller.o %t.callee.o -o %t
// RUN: %{notes}

#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))

// The state of the example runtime.
DEVICE unsigned long Watch[5];

extern "C" DEVICE void copy(const char *In, int *Out);

// CHECK: .name: plain
KERNEL plain(const char *In, int *Out, void (*Callee)(const char *, int *)) {
  Out[1] = In[1];
#if defined(INDIRECT)
  // As ROCm reads the size of a workgroup.
  *Out = ((const short *)__builtin_amdgcn_implicitarg_ptr())[*In ? 6 : 9];
  Callee(In, Out);
#elif defined(EXTERNAL)
  copy(In, Out);
#endif
}

#ifdef HOSTCALL
// HOSTCALL: hidden_hostcall_buffer
// HOSTCALL: .name: printer
KERNEL printer(long *Out) {
  *Out = ((const long *)__builtin_amdgcn_implicitarg_ptr())[10];
}
#endif
