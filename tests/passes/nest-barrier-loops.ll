; RUN: %opt -passes=asan-gpu-nest-barrier-loops -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @one_latch(
; CHECK: head.outer:
; CHECK-NEXT: [[FIRST:%.*]] = phi i32 [ {{(%thread, %latch.outer|0, %entry)}} ], [ {{(%thread, %latch.outer|0, %entry)}} ]
; CHECK: head:
; CHECK-NEXT: %i = phi i32 [ %next, %latch ], [ [[FIRST]], %head.outer ]
; CHECK: br i1 %again, label %latch.outer, label %exit
; CHECK: latch.outer:
; CHECK-NEXT: br label %head.outer
define void @one_latch(i32 %thread, i32 %n, i1 %again) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.back, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %wait
body:
  %next = add i32 %i, 64
  br label %latch
wait:
  call void @llvm.amdgcn.s.barrier()
  br i1 %again, label %latch, label %exit, !llvm.loop !0
latch:
  %i.back = phi i32 [ %next, %body ], [ %thread, %wait ]
  br label %head, !llvm.loop !1
exit:
  ret void
}

; CHECK-LABEL: @two_latches(
; CHECK: br i1 %more, label %head, label %wait
; CHECK: br i1 %again, label %head.outer, label %exit
define void @two_latches(ptr %p, i1 %again) {
entry:
  br label %head
head:
  %more = load volatile i1, ptr %p
  br i1 %more, label %head, label %wait
wait:
  call void @one_latch(i32 0, i32 0, i1 false)
  br i1 %again, label %head, label %exit
exit:
  ret void
}

; Every iteration waits.
; CHECK-LABEL: @left_alone(
; CHECK-NOT: outer
define void @left_alone(i1 %more, i1 %again) {
entry:
  br label %head
head:
  call void @llvm.amdgcn.s.barrier()
  br i1 %more, label %head, label %rest
rest:
  br i1 %again, label %head, label %exit
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1}
