; RUN: %opt -passes=asan-gpu-recompute-addresses -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; An address waits until it is needed, so that no call has it to keep.
; CHECK-LABEL: @late_address(
; CHECK: {{^}}slow:
; CHECK-NEXT: call void @hook()
; CHECK-NEXT: asm "", "=v,0"
; CHECK-NEXT: %at = getelementptr
define amdgpu_kernel void @late_address(ptr addrspace(1) %p, i1 %bad) #0 {
entry:
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %bad, label %slow, label %fast, !prof !0
slow:
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  call void @hook()
  store i32 0, ptr addrspace(1) %at
  br label %join
fast:
  store i32 1, ptr addrspace(1) %p
  br label %join
join:
  ret void
}
declare void @hook()

; A sum is not taken again, or all its terms would be kept for that.
; CHECK-LABEL: @sum(
; CHECK: {{^}}slow:
; CHECK-NEXT: store volatile i32
define amdgpu_kernel void @sum(ptr addrspace(1) %p, ptr %terms, i1 %bad) #0 {
entry:
  %x = load volatile i32, ptr %terms
  %y = load volatile i32, ptr %terms
  %sum = add i32 %x, %y
  br i1 %bad, label %slow, label %fast, !prof !0
slow:
  store volatile i32 %sum, ptr addrspace(1) %p
  br label %join
fast:
  store i32 %sum, ptr addrspace(1) %p
  br label %join
join:
  ret void
}

; What only slow paths need leaves the preheader, and each gets a copy that the
; code generator cannot hoist again. What the loop needs too stays.
; CHECK-LABEL: @invariant(
; CHECK-NEXT: entry:
; CHECK-NEXT: %shared = getelementptr
; CHECK-NEXT: br label %loop
; CHECK: {{^}}slow:
; CHECK-NEXT: [[TEAM:%.*]] = call i32 @llvm.expect.i32(i32 %team,
; CHECK-NEXT: [[WIDE:%.*]] = sext i32 [[TEAM]] to i64
; CHECK-NEXT: [[AT:%.*]] = getelementptr i32, ptr addrspace(1) %p, i64 [[WIDE]]
; CHECK-NEXT: store i32 0, ptr addrspace(1) [[AT]]
; CHECK-NEXT: store i32 0, ptr addrspace(1) %shared
; CHECK: {{^}}slow.again:
; CHECK-NEXT: [[OFFSET:%.*]] = call i64 @llvm.expect.i64(i64 16,
; CHECK-NEXT: [[MEMBER:%.*]] = getelementptr i8, ptr addrspace(1) %p, i64 [[OFFSET]]
; CHECK-NEXT: br label %latch
; CHECK: phi ptr addrspace(1) [ %p, %next ], [ [[MEMBER]], %slow.again ]
define amdgpu_kernel void @invariant(ptr addrspace(1) %p, i32 %team, i1 %bad) #0 {
entry:
  %wide = sext i32 %team to i64
  %own = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  %member = getelementptr i8, ptr addrspace(1) %p, i64 16
  %shared = getelementptr i8, ptr addrspace(1) %p, i64 32
  br label %loop
loop:
  store i32 1, ptr addrspace(1) %shared
  br i1 %bad, label %slow, label %next, !prof !0
slow:
  store i32 0, ptr addrspace(1) %own
  store i32 0, ptr addrspace(1) %shared
  br label %next
next:
  br i1 %bad, label %slow.again, label %latch, !prof !0
slow.again:
  br label %latch
latch:
  %to = phi ptr addrspace(1) [ %p, %next ], [ %member, %slow.again ]
  store i32 2, ptr addrspace(1) %to
  br label %loop
}

attributes #0 = { "omptarget-asan" "target-cpu"="gfx90a" }

!0 = !{!"branch_weights", i32 1, i32 1048575}
