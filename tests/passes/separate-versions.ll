; RUN: %opt -passes=asan-gpu-recompute-addresses,asan-gpu-separate-versions -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The likely arm comes first. The other computes its address again, and its
; input need not outlive the first.
; CHECK-LABEL: @diamond(
; CHECK: br i1 %bad, label %[[BETWEEN:.*]], label %fast
; CHECK: {{^}}slow:
; CHECK-NEXT: [[INDEX:%.*]] = call i32 asm "", "=v,0"(i32 [[INPUT:%.*]])
; CHECK-NEXT: [[AT:%.*]] = getelementptr i32, ptr addrspace(1) %p, i32 [[INDEX]]
; CHECK-NEXT: load volatile i32, ptr addrspace(1) [[AT]]
; CHECK: [[ANY:%.*]] = freeze i32 poison
; CHECK: {{^}}[[BETWEEN]]:
; CHECK-NEXT: [[RESULT:%.*]] = phi i32 [ poison, %entry ], [ %x,
; CHECK-NEXT: [[INPUT]] = phi i32 [ %i, %entry ], [ [[ANY]],
; CHECK-NEXT: [[SKIPPED:%.*]] = phi i1 [ true, %entry ], [ false,
; CHECK-NEXT: br i1 [[SKIPPED]], label %slow, label %join
; CHECK: %z = phi i32 [ %y, %slow ], [ [[RESULT]], %[[BETWEEN]] ]
define amdgpu_kernel void @diamond(ptr addrspace(1) %p, i1 %bad) #0 {
entry:
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  br i1 %bad, label %slow, label %fast, !prof !0
slow:
  %y = load volatile i32, ptr addrspace(1) %at
  br label %join
fast:
  %x = load i32, ptr addrspace(1) %at
  br label %join
join:
  %z = phi i32 [ %y, %slow ], [ %x, %fast ]
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; The program's own expectations are not ours.
; CHECK-LABEL: @expected(
; CHECK-NOT: phi
define amdgpu_kernel void @expected(ptr %p, i1 %rare) #0 {
  br i1 %rare, label %then, label %else, !prof !1
then:
  store i32 0, ptr %p
  br label %join
else:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

attributes #0 = { "omptarget-asan" "target-cpu"="gfx90a" }

!0 = !{!"branch_weights", i32 1, i32 1048575}
!1 = !{!"branch_weights", i32 1, i32 2000}
