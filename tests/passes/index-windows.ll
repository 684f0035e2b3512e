; RUN: %opt -passes=asan-gpu-insert-checks -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; A table gives the number of windows. Each has its index's type, plus 65536 if it
; is narrow; the number of its terms; and for each of those the argument, stride,
; begin and end.
; CHECK-DAG: @shared.asan.windows = {{.*}} [i32 1, i32 0, i32 2, i32 0, i32 4, i32 -4, i32 4, i32 1, i32 8, i32 0, i32 8]
; CHECK-DAG: @wrapping.asan.windows = {{.*}} [i32 1, i32 2, i32 1, i32 0, i32 4, i32 0, i32 4]
; CHECK-DAG: @scalars.asan.windows = {{.*}} [i32 3, i32 1, i32 2, i32 0, i32 0, i32 0, i32 4, i32 1, i32 0, i32 8, i32 16,
; CHECK-DAG: @joined.asan.windows = {{.*}} [i32 1, i32 65538, i32 2, i32 0, i32 0, i32 0, i32 8, i32 1, i32 4, i32 0, i32 4]
; CHECK-DAG: @fields.asan.windows = {{.*}} [i32 1, i32 65538, i32 2, i32 2, i32 4, i32 0, i32 4, i32 3, i32 8, i32 0, i32 8]
; CHECK-DAG: @sum.asan.windows = {{.*}} [i32 1, i32 65536, i32 1,
; CHECK-DAG: @crowded.asan.windows
; CHECK-NOT: .asan.windows

; The window follows the bounds of the three arguments.
; CHECK-LABEL: @shared(
; CHECK: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 352
; CHECK-NEXT: load <2 x i32>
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
  %fixed = call i1 @asan.leaves_window.p0(ptr %p, i64 0, i32 0, i32 0, i32 8)
  %indexed = call i1 @asan.leaves_window.p0(ptr %q, i64 %i, i32 4, i32 0, i32 4)
  %either = or i1 %fixed, %indexed
  call void @llvm.assume(i1 %either)
  ret void
}
declare i1 @asan.leaves_window.p0(ptr, i64, i32, i32, i32)

; Fields count after the arguments. The window is empty unless both pointers are
; what the host has guessed.
; CHECK-LABEL: @fields(
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 2368
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 2376
; CHECK-COUNT-2: xor i64
; CHECK: [[GUESSED:%.*]] = icmp eq i64 {{%.*}}, 0
; CHECK-NEXT: select i1 [[GUESSED]], i64 {{%.*}}, i64 0
; CHECK: [[OUTSIDE:%.*]] = icmp uge i64
; CHECK: or i1 [[OUTSIDE]], false
define amdgpu_kernel void @fields(ptr %struct, i64 %i) #0 {
  %p = load ptr, ptr %struct, !nosanitize !{}
  %to.q = getelementptr i8, ptr %struct, i64 8
  %q = load ptr, ptr %to.q, !nosanitize !{}
  %first = call i1 @asan.leaves_window.p0(ptr %p, i64 %i, i32 4, i32 0, i32 4)
  %second = call i1 @asan.leaves_window.p0(ptr %q, i64 %i, i32 8, i32 0, i32 8)
  %either = or i1 %first, %second
  call void @llvm.assume(i1 %either)
  ret void
}

; Nothing is known of a pointer that has ceased to be a field.
; CHECK-LABEL: @no_field(
; CHECK: call void @llvm.assume(i1 true)
define amdgpu_kernel void @no_field(ptr %p, ptr %q, i1 %which, i64 %i) #0 {
  %chosen = select i1 %which, ptr %p, ptr %q
  %leaves = call i1 @asan.leaves_window.p0(ptr %chosen, i64 %i, i32 4, i32 0, i32 4)
  call void @llvm.assume(i1 %leaves)
  ret void
}

; A sum that wrapped around might fall into the window.
; CHECK-LABEL: @sum(
; CHECK: call i32 @llvm.sadd.sat.i32(
; CHECK: icmp uge i32
define amdgpu_kernel void @sum(ptr %p, i32 %i, i32 %j) #0 {
  %wide.i = sext i32 %i to i64
  %wide.j = sext i32 %j to i64
  %sum = add i64 %wide.i, %wide.j
  %leaves = call i1 @asan.leaves_window.p0(ptr %p, i64 %sum, i32 4, i32 0, i32 4)
  call void @llvm.assume(i1 %leaves)
  ret void
}

; So many windows would be spilled, so each test loads its own.
; CHECK-LABEL: @crowded(
; CHECK-NOT: = load
; CHECK: second:
; CHECK-COUNT-9: load volatile <2 x i64>
; CHECK-NOT: = load
; CHECK: ret void
define amdgpu_kernel void @crowded(ptr %p, i64 %i, i64 %j) #0 {
  br label %second
second:
  %i0 = mul i64 %i, 2
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i0, i32 4, i32 0, i32 1)
  %i1 = mul i64 %i, 3
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i1, i32 4, i32 0, i32 2)
  %i2 = mul i64 %i, 4
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i2, i32 4, i32 0, i32 3)
  %i3 = mul i64 %i, 5
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i3, i32 4, i32 0, i32 4)
  %i4 = mul i64 %i, 6
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i4, i32 4, i32 0, i32 5)
  %i5 = mul i64 %i, 7
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i5, i32 4, i32 0, i32 6)
  %i6 = mul i64 %i, 8
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i6, i32 4, i32 0, i32 7)
  %i7 = mul i64 %i, 9
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i7, i32 4, i32 0, i32 8)
  %i8 = mul i64 %i, 10
  call i1 @asan.leaves_window.p0(ptr %p, i64 %i8, i32 4, i32 0, i32 9)
  call i1 @asan.leaves_window.p0(ptr %p, i64 %j, i32 4, i32 0, i32 1)
  ret void
}

; CHECK-LABEL: @two_indices(
; CHECK: icmp ult i64
; CHECK: icmp ugt i64
define amdgpu_kernel void @two_indices(ptr %p, i64 %i, i64 %j) #0 {
  %element = getelementptr [8 x i32], ptr %p, i64 %i, i64 %j
  store i32 0, ptr %element
  ret void
}

attributes #0 = { "omptarget-asan" "target-features"="+wavefrontsize32" }
