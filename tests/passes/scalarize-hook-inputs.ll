; RUN: %opt -passes=asan-gpu-scalarize-hook-inputs -S %s | FileCheck %s --implicit-check-not=inreg

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @kernel(
; CHECK-NEXT: [[THREAD:%.*]] = call i32 @llvm.amdgcn.workitem.id.x()
; CHECK-NEXT: call void @__omptarget_asan_hook(i32 %varying, i32 1, i32 [[THREAD]])
define amdgpu_kernel void @kernel(i32 %varying) {
  call void @__omptarget_asan_hook(i32 %varying, i32 1)
  call void @__omptarget_asan_hook(i32 0, i32 2)
  ret void
}

; CHECK-LABEL: define internal void @__omptarget_asan_hook(i32 %varying, i32 %constant, i32 %0)
; CHECK-DAG: [[CONSTANT:%.*]] = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %constant)
; CHECK-DAG: [[OTHER:%.*]] = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %0)
; CHECK: [[FIRST:%.*]] = and i32 [[OTHER]], -64
; CHECK-NEXT: [[LOW:%.*]] = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 [[FIRST]])
; CHECK-NEXT: [[OWN:%.*]] = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 [[LOW]])
; CHECK-NEXT: call void @use(i32 %varying, i32 [[CONSTANT]], i32 [[OWN]])
define internal void @__omptarget_asan_hook(i32 %varying, i32 %constant) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  call void @use(i32 %varying, i32 %constant, i32 %thread)
  ret void
}

declare void @use(i32, i32, i32)
