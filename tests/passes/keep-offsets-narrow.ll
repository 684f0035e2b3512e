; RUN: %opt -passes=asan-gpu-keep-offsets-narrow,dce,early-cse -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; Each block extends the offset once, and no two extensions are merged.
; CHECK-LABEL: @blocks(
; CHECK: zext i32
; CHECK-NOT: zext
; CHECK: second:
; CHECK: [[OWN:%.*]] = zext i32
; CHECK-NEXT: [[AT:%.*]] = getelementptr i8, ptr addrspace(1) %p, i64 [[OWN]]
; CHECK-NEXT: getelementptr i8, ptr addrspace(1) [[AT]], i64 8
define amdgpu_kernel void @blocks(ptr addrspace(1) %p, i32 %offset) #0 {
  %hidden = call i32 @llvm.expect.i32(i32 %offset, i32 0)
  %wide = zext i32 %hidden to i64
  %first = getelementptr i8, ptr addrspace(1) %p, i64 %wide
  store i32 0, ptr addrspace(1) %first
  %next = getelementptr i8, ptr addrspace(1) %first, i64 4
  store i32 1, ptr addrspace(1) %next
  br label %second
second:
  %last = getelementptr i8, ptr addrspace(1) %first, i64 8
  store i32 2, ptr addrspace(1) %last
  ret void
}

; Only an offset that differs between lanes, and is not scaled, is put into a vector register.
; CHECK-LABEL: @low_half(
; CHECK: asm "", "=v,0"(i32 %own)
; CHECK-NOT: asm
; CHECK: ret void
define amdgpu_kernel void @low_half(ptr addrspace(1) %p, i64 %i) #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %number = zext i32 %thread to i64
  %index = mul i64 %number, %i
  %own = trunc i64 %index to i32
  %hidden.own = call i32 @llvm.expect.i32(i32 %own, i32 0)
  %wide.own = zext i32 %hidden.own to i64
  %first = getelementptr i8, ptr addrspace(1) %p, i64 %wide.own
  store i8 0, ptr addrspace(1) %first
  %shared = trunc i64 %i to i32
  %hidden.shared = call i32 @llvm.expect.i32(i32 %shared, i32 0)
  %wide.shared = zext i32 %hidden.shared to i64
  %second = getelementptr i8, ptr addrspace(1) %p, i64 %wide.shared
  store i8 1, ptr addrspace(1) %second
  %scaled = shl i32 %thread, 2
  %hidden.scaled = call i32 @llvm.expect.i32(i32 %scaled, i32 0)
  %wide.scaled = zext i32 %hidden.scaled to i64
  %third = getelementptr i8, ptr addrspace(1) %p, i64 %wide.scaled
  store i8 2, ptr addrspace(1) %third
  ret void
}

; LLVM combines such loads only if their addresses claim to be in bounds.
; CHECK-LABEL: @members(
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %p, i64 4
; CHECK: getelementptr i8, ptr addrspace(1) %p, i64 8
define amdgpu_kernel void @members(ptr addrspace(1) %p) #0 {
  %good = getelementptr i8, ptr addrspace(1) %p, i64 4
  store i32 0, ptr addrspace(1) %good, !asan.in_bounds !{}
  %doubtful = getelementptr i8, ptr addrspace(1) %p, i64 8
  store i32 0, ptr addrspace(1) %doubtful
  ret void
}

attributes #0 = { "omptarget-asan" "target-cpu"="gfx90a" }
