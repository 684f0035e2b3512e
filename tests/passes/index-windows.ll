; RUN: %opt -passes=asan-gpu-insert-checks -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; A table gives the number of windows. Each has its index's type, the number of
; its terms, and for each of those the argument, stride, begin and end.
; CHECK-DAG: @shared.asan.windows = {{.*}} [i32 1, i32 0, i32 2, i32 0, i32 4, i32 -4, i32 4, i32 1, i32 8, i32 0, i32 8]
; CHECK-DAG: @wrapping.asan.windows = {{.*}} [i32 1, i32 2, i32 1, i32 0, i32 4, i32 0, i32 4]
; CHECK-DAG: @scalars.asan.windows = {{.*}} [i32 3, i32 1, i32 2, i32 0, i32 0, i32 0, i32 4, i32 1, i32 0, i32 8, i32 16,
; CHECK-DAG: @joined.asan.windows = {{.*}} [i32 1, i32 2, i32 2, i32 0, i32 0, i32 0, i32 8, i32 1, i32 4, i32 0, i32 4]
; CHECK-NOT: .asan.windows

; The window follows the bounds of the three arguments.
; CHECK-LABEL: @shared(
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 352
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 356
; CHECK-COUNT-3: icmp uge i32
define amdgpu_kernel void @shared(ptr %p, ptr %q, i32 %i) #0 {
  %wide = sext i32 %i to i64
  %middle = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %middle
  %left = getelementptr i8, ptr %middle, i64 -4
  store i32 0, ptr %left
  %other = getelementptr i64, ptr %q, i64 %wide
  store i64 0, ptr %other
  ret void
}

; The metadata would make this index fit 32 bits, but is not believed.
; CHECK-LABEL: @wrapping(
; CHECK: icmp uge i64
define amdgpu_kernel void @wrapping(ptr %p, ptr addrspace(4) %q) #0 {
  %i = load i64, ptr addrspace(4) %q, !range !{i64 0, i64 8}, !nosanitize !{}
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element
  ret void
}

; Accesses without an index first ask whether all of them are good.
; CHECK-LABEL: @scalars(
; CHECK: call i32 @llvm.amdgcn.icmp.i32.i32(i32 {{%.*}}, i32 0,
; CHECK: second:
; CHECK: call i32 @llvm.amdgcn.icmp.i32.i32(
define amdgpu_kernel void @scalars(ptr %p, ptr %q) #0 {
  store i32 0, ptr %p
  br label %second
second:
  %field = getelementptr i8, ptr %q, i64 8
  store i64 0, ptr %field
  ret void
}

; The query without an index is answered by the other's window.
; CHECK-LABEL: @joined(
; CHECK-NOT: @llvm.amdgcn.icmp
; CHECK: [[OUTSIDE:%.*]] = icmp uge i64
; CHECK: or i1 false, [[OUTSIDE]]
define amdgpu_kernel void @joined(ptr %p, ptr %q, i64 %i) #0 {
  %fixed = call i1 @asan.leaves_bounds.p0(ptr %p, i64 8, i64 0)
  %element = getelementptr i32, ptr %q, i64 %i
  %indexed = call i1 @asan.leaves_bounds.p0(ptr %element, i64 4, i64 0)
  %either = or i1 %fixed, %indexed
  call void @llvm.assume(i1 %either)
  ret void
}
declare i1 @asan.leaves_bounds.p0(ptr, i64, i64)

; CHECK-LABEL: @two_indices(
; CHECK: icmp ult i64
; CHECK: icmp ugt i64
define amdgpu_kernel void @two_indices(ptr %p, i64 %i, i64 %j) #0 {
  %element = getelementptr [8 x i32], ptr %p, i64 %i, i64 %j
  store i32 0, ptr %element
  ret void
}

attributes #0 = { "omptarget-asan" "target-features"="+wavefrontsize32" }
