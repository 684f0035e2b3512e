; RUN: %opt -passes=asan-gpu-scale-dynamic-allocas -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @buffer(
; CHECK:         alloca float, i32 %count
; CHECK:         [[ADDRESS:%.*]] = udiv i32 %{{.*}}, 64
; CHECK:         [[POINTER:%.*]] = inttoptr i32 [[ADDRESS]]
; CHECK:         store i32 0, ptr addrspace(5) [[POINTER]]
define void @buffer(i32 %count) "target-cpu"="gfx90a" {
  %array = alloca float, i32 %count, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  ret void
}

; CHECK-LABEL: @flat(
; CHECK:         [[SIZE:%.*]] = udiv i32 %{{.*}}, 32
; CHECK:         alloca i8, i32 [[SIZE]]
define void @flat(i32 %count) "target-cpu"="gfx1100" "target-features"="+wavefrontsize32" {
  %array = alloca float, i32 %count, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  ret void
}
