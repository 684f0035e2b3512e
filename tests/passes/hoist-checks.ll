; RUN: %opt -passes='loop-simplify,asan-gpu-hoist-checks,adce' -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The test fails if the index leaves 32 bits, though nsw denies that it can.
; A store that the index decides on keeps its check in both copies.
; CHECK-LABEL: @strided(
; CHECK: icmp uge i64 {{%.*}}, 2147483648
; CHECK: call i1 @asan.leaves_bounds.p0(ptr {{%.*}}, i64 4, i64 {{%.*}})
; CHECK: br i1 {{%.*}}, label %[[COPY:.*]], label %{{.*}},
; CHECK: load i32, ptr %element, align 4, !asan.in_bounds
; CHECK: store i32 0, ptr %other, align 4{{$}}
; CHECK: exit:
; CHECK-NEXT: phi i32 {{.*}}%latch.checked
; CHECK: {{^}}[[COPY]]:
; CHECK-NEXT: br label %loop.checked
; CHECK: load i32, ptr %element.checked, align 4, !asan.fallback
define i32 @strided(ptr %p, ptr %q, i32 %n, i32 %stride) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %index = mul nsw i32 %i, %stride
  %wide = sext i32 %index to i64
  %element = getelementptr inbounds i32, ptr %p, i64 %wide
  %value = load i32, ptr %element
  %inner = icmp sgt i32 %i, 0
  br i1 %inner, label %clear, label %latch
clear:
  %other = getelementptr inbounds i32, ptr %q, i64 %wide
  store i32 0, ptr %other
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %value
}

; One that data decides on is covered. It comes before the store that every
; iteration makes, and so cannot share that one's narrow pointer.
; CHECK-LABEL: @on_data(
; CHECK: store i32 0, ptr %early, align 4, !asan.in_bounds
; CHECK: store i32 1, ptr addrspace(1) {{%.*}}, align 4, !asan.in_bounds
define amdgpu_kernel void @on_data(ptr %p, ptr %q, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr i32, ptr %p, i64 %i
  %value = load i32, ptr %element
  %negative = icmp slt i32 %value, 0
  br i1 %negative, label %clear, label %latch
clear:
  %early = getelementptr i32, ptr %q, i64 %i
  store i32 0, ptr %early
  br label %latch
latch:
  %next = add i64 %i, 1
  %late = getelementptr i32, ptr %q, i64 %next
  store i32 1, ptr %late
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An argument's index is tested at both ends, which the host can solve.
; CHECK-LABEL: @argument(
; CHECK-COUNT-2: call i1 @asan.leaves_window.p0(ptr %p, i64 {{.*}}, i32 4, i32 0, i32 4)
; CHECK: [[OFFSET:%.*]] = zext i32 {{%.*}} to i64
; CHECK-NEXT: [[NARROW:%.*]] = getelementptr i8, ptr addrspace(1) {{%.*}}, i64 [[OFFSET]]
; CHECK-NEXT: store i32 0, ptr addrspace(1) [[NARROW]], align 4, !asan.in_bounds
define amdgpu_kernel void @argument(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; So is that of a field. The block that comes first in the text runs last, so its
; access is the one to count from the other.
; CHECK-LABEL: @field(
; CHECK-COUNT-2: call i1 @asan.leaves_window.p0(ptr %p, i64 {{.*}}, i32 4, i32 -4, i32 4)
; CHECK: latch:
; CHECK: store i32 1, ptr addrspace(1) [[LOWEST:%[0-9]+]],
; CHECK: loop:
; CHECK: [[LOWEST]] = getelementptr
define amdgpu_kernel void @field(ptr %struct, i64 %n) #0 {
entry:
  %p = load ptr, ptr %struct
  br label %loop
latch:
  %before = getelementptr i8, ptr %element, i64 -4
  store i32 1, ptr %before
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %latch ]
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element
  br label %latch
exit:
  ret void
}

; An int that starts in its window cannot wrap, unless it goes very far.
; CHECK-LABEL: @int_index(
; CHECK: [[DISTANCE:%.*]] = add i64 {{%.*}}, 536870912
; CHECK-NEXT: icmp uge i64 [[DISTANCE]], 1073741824
define amdgpu_kernel void @int_index(ptr %p, i32 %first, i32 %step, i64 %n) #0 {
entry:
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i = phi i32 [ %first, %entry ], [ %further, %loop ]
  %wide = sext i32 %i to i64
  %element = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %element
  %further = add nsw i32 %i, %step
  %next = add i64 %count, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK-NOT: @asan.leaves_
define void @barrier(ptr %p, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %element
  call void @llvm.amdgcn.s.barrier()
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The default schedule of a parallel loop: the inner loop runs once.
; CHECK-LABEL: @chunks(
; CHECK-NOT: @asan.leaves_
; CHECK: ret void
define void @chunks(ptr %p, i32 %thread, i32 %threads, i32 %n) #0 {
entry:
  %clamped = call i32 @llvm.smin.i32(i32 %thread, i32 %n)
  br label %chunk
chunk:
  %first = phi i32 [ %thread, %entry ], [ %next.first, %advance ]
  %last = phi i32 [ %clamped, %entry ], [ %next.last, %advance ]
  br label %loop
loop:
  %i = phi i32 [ %first, %chunk ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %element = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %element
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, %last
  br i1 %more, label %loop, label %advance
advance:
  %next.first = add nsw i32 %first, %threads
  %moved = add nsw i32 %last, %threads
  %next.last = call i32 @llvm.smin.i32(i32 %moved, i32 %n)
  %done = icmp sgt i32 %next.first, %next.last
  br i1 %done, label %exit, label %chunk
exit:
  ret void
}

attributes #0 = { "omptarget-asan" }
