; RUN: %opt -passes=asan-gpu-chain-frames -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; An escaping variable lies behind the frame and a redzone.
; CHECK: @asan.frame = {{.*}} { i32 1, i32 72, i32 40, i32 16,
; CHECK-LABEL: define amdgpu_kernel void @kernel(
; CHECK: %asan.frame = alloca [72 x i8]
; CHECK: %kept = alloca i32
; CHECK: [[FRAME:%.*]] = ptrtoint ptr addrspace(5) %asan.frame to i32
; CHECK: call void @recursive(ptr addrspace(5) {{.*}}, i32 [[FRAME]])
define amdgpu_kernel void @kernel() "omptarget-asan" {
  %escaping = alloca [4 x i32], align 4, addrspace(5)
  %kept = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %kept
  call void @recursive(ptr addrspace(5) %escaping)
  ret void
}

; CHECK-LABEL: define internal void @recursive(ptr addrspace(5) %p, i32 %0)
; CHECK: call ptr @llvm.returnaddress
; CHECK: call void @__omptarget_asan_report(
; CHECK-NEXT: ret void
define internal void @recursive(ptr addrspace(5) %p) "omptarget-asan" {
  call void @recursive(ptr addrspace(5) %p)
  ret void
}

; The list of printf's arguments is no variable of the program's.
; CHECK-LABEL: define amdgpu_kernel void @prints(
; CHECK-NOT: asan.frame
; CHECK: ret void
define amdgpu_kernel void @prints(ptr %format) "omptarget-asan" {
  %list = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %list to ptr
  call i32 @__omptarget_asan_print(ptr %format, ptr %flat, i32 4, i32 -1, i64 0)
  ret void
}
declare i32 @__omptarget_asan_print(ptr, ptr, i32, i32, i64)

; CHECK-LABEL: define internal void @endless(
; CHECK: call void @__omptarget_asan_fatal(
; CHECK-NEXT: unreachable
define internal void @endless() noreturn "omptarget-asan" {
  call void @endless()
  unreachable
}

; CHECK: "omptarget-asan-stack-reserve"=
