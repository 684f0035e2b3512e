; RUN: %opt -passes=asan-gpu-prepare-device-code,asan-gpu-hide-from-stock -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define i32 @f(ptr %partly_mapped, i64 %i) #0
; CHECK: %indexed = alloca {{.*}} !omptarget_asan.variable [[LABEL:![0-9]+]]
; CHECK: %plain = alloca [4 x i32], align 4, addrspace(5){{$}}
; CHECK: call void @__omptarget_asan_pin({{.*}}), !omptarget_asan.variable [[LABEL]]
; CHECK: load i32
; CHECK: call void @__omptarget_asan_pin(
; CHECK-NEXT: ret i32
; CHECK: attributes #0 = { "omptarget-asan" }
; CHECK: [[LABEL]] = !{i32 2, !"indexed", !"", i32 0}
define i32 @f(ptr dereferenceable(64) %partly_mapped, i64 %i) sanitize_address {
  %indexed = alloca [4 x i32], addrspace(5)
  %plain = alloca [4 x i32], addrspace(5)
  %last = getelementptr [4 x i32], ptr addrspace(5) %plain, i64 0, i64 3
  store i32 1, ptr addrspace(5) %last
  %element = getelementptr [4 x i32], ptr addrspace(5) %indexed, i64 0, i64 %i
  %value = load i32, ptr addrspace(5) %element
  ret i32 %value
}
