; RUN: %opt -passes=asan-gpu-unpin-variables -S %s | FileCheck %s --implicit-check-not=asan_pin

target triple = "amdgcn-amd-amdhsa"

; The variable has lost its label, as when openmp-opt moves it to the stack.
; CHECK: %moved = alloca {{.*}} !omptarget_asan.variable [[LABEL:![0-9]+]]
; CHECK: [[LABEL]] = !{i32 2, !"list", !"a.c", i32 7}
define void @f() {
  %moved = alloca [4 x i32], addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %moved to ptr
  call void @__omptarget_asan_pin(ptr %flat), !omptarget_asan.variable !0
  ret void
}

declare void @__omptarget_asan_pin(ptr)

!0 = !{i32 2, !"list", !"a.c", i32 7}
