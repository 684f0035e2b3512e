; IR from a front end that knows neither the sanitizer nor the processor.
; RUN: %amdgcn %external -S -emit-llvm %s -o - \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@__asan'
; RUN: %amdgcn %external -O1 %s -o %t
; RUN: llvm-nm %t | FileCheck %s --check-prefix=LINKED
; LINKED: t __asan_store8

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define {{.*}} @checked(
; CHECK: call void @__asan_store8(
define amdgpu_kernel void @checked(ptr addrspace(1) %p) {
  store i64 0, ptr addrspace(1) %p, align 8
  ret void
}

; CHECK-LABEL: define {{.*}} @exempt(
define amdgpu_kernel void @exempt(ptr addrspace(1) %p) disable_sanitizer_instrumentation {
  store i64 0, ptr addrspace(1) %p, align 8
  ret void
}
