; RUN: %opt -passes=asan-gpu-insert-checks -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@table = addrspace(1) global [4 x i32] zeroinitializer
@cell = addrspace(3) global ptr poison
@spare = addrspace(3) global ptr poison
@_ZN4ompx5state12ThreadStatesE = addrspace(3) global ptr poison

; The bounds come with the launch, and a bad store goes to a harmless address.
; CHECK-LABEL: @argument(
; CHECK: %element = getelementptr i32,
; CHECK: call i32 @llvm.amdgcn.ballot.i32(
; CHECK: call <3 x i64> @__omptarget_asan_check(i64 {{%.*}}, i32 132097, i32 15, i32 4, i32 0,
; CHECK: [[SAFE:%.*]] = phi ptr [ %element,
; CHECK-NEXT: store i32 1, ptr [[SAFE]]
define amdgpu_kernel void @argument(ptr %environment, ptr %p, i64 %i) #0 {
  %element = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %element
  ret void
}

; A loop remembers the bounds that the hook last found.
; CHECK-LABEL: @list(
; CHECK: call i32 @llvm.amdgcn.readfirstlane.i32(
; CHECK: load <2 x i64>, ptr addrspace(4)
; CHECK: loop:
; CHECK-COUNT-2: phi i64
; CHECK: call <3 x i64> @__omptarget_asan_check(
define void @list(ptr %head) #0 {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; An update through a loaded pointer has one test, and a report for each half.
; CHECK-LABEL: @update(
; CHECK: @__omptarget_asan_check(i64 {{%.*}}, i32 1024,
; CHECK-NOT: ballot
; CHECK: @__omptarget_asan_check(i64 {{%.*}}, i32 1025,
; CHECK-COUNT-2: phi ptr
; CHECK: [[TO:%.*]] = phi ptr
; CHECK: [[FROM:%.*]] = phi ptr
; CHECK: load i32, ptr [[FROM]]
; CHECK-NOT: ballot
; CHECK: store i32 %sum, ptr [[TO]]
define void @update(ptr %p, i64 %i) #0 {
  %element = getelementptr i32, ptr %p, i64 %i
  %old = load i32, ptr %element
  %sum = add i32 %old, 1
  store i32 %sum, ptr %element
  ret void
}

; The fields of a node share one test, and each has its own report.
; CHECK-LABEL: @node(
; CHECK: loop:
; CHECK: load <2 x i64>, ptr addrspace(4)
; CHECK: call i32 @llvm.amdgcn.ballot.i32(
; CHECK-NOT: ballot
; CHECK: @__omptarget_asan_check(i64 {{%.*}}, i32 1024, i32 15, i32 4,
; CHECK-NOT: ballot
; CHECK: @__omptarget_asan_check(i64 {{%.*}}, i32 2048, i32 15, i32 8,
define i32 @node(ptr %head) #0 {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %field = getelementptr i8, ptr %node, i64 8
  %key = load i32, ptr %field
  %next = load ptr, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %key
}

; A pointer that comes through a team's variable starts with the bounds of what
; was stored there.
; CHECK-LABEL: @handed_over(
; CHECK: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 256
; CHECK-NOT: readfirstlane
; CHECK: ballot
define amdgpu_kernel void @handed_over(ptr %p) #0 {
  store ptr %p, ptr addrspace(3) @cell
  call void @llvm.amdgcn.s.barrier()
  %same = load ptr, ptr addrspace(3) @cell
  store i32 1, ptr %same
  ret void
}

; So does one of two that are swapped.
; CHECK-LABEL: @swapped(
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 256
; CHECK-DAG: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 288
; CHECK: ballot
define amdgpu_kernel void @swapped(ptr %p, ptr %q) #0 {
  store ptr %p, ptr addrspace(3) @cell
  store ptr %q, ptr addrspace(3) @spare
  %old = load ptr, ptr addrspace(3) @cell
  %new = load ptr, ptr addrspace(3) @spare
  store ptr %new, ptr addrspace(3) @cell
  store ptr %old, ptr addrspace(3) @spare
  store i32 1, ptr %new
  ret void
}

; A block's bounds are known from its allocation until anything may be freed.
; CHECK-LABEL: @heap(
; CHECK: [[BEGIN:%.*]] = ptrtoint ptr %block to i64
; CHECK: add i64 [[BEGIN]], %size
; CHECK: store i8 1,
; CHECK: call void @__omptarget_asan_free(
; CHECK-NOT: [[BEGIN]]{{$|,}}
; CHECK: store i8 2,
define void @heap(i64 %size, i64 %other) #0 {
  %block = call ptr @__omptarget_asan_allocate(i64 %size, i64 0, i32 -1, i64 0)
  store i8 1, ptr %block
  call void @__omptarget_asan_free(i64 %other, i32 -1, i64 0)
  store i8 2, ptr %block
  ret void
}
declare ptr @__omptarget_asan_allocate(i64, i64, i32, i64)
declare void @__omptarget_asan_free(i64, i32, i64)

; Its range has just failed an exact test, so another is not worth its bytes.
; CHECK-LABEL: @likely_bad(
; CHECK-NOT: ballot
; CHECK: call <3 x i64> @__omptarget_asan_check(
define amdgpu_kernel void @likely_bad(ptr %p) #0 {
  store i32 1, ptr %p, !asan.fallback !{}, !asan.likely_bad !{}
  ret void
}

; CHECK-LABEL: @runtime_state(
; CHECK-NOT: @__omptarget_asan
; CHECK: ret i32
define i32 @runtime_state(i32 %thread) #0 {
  %table = load ptr, ptr addrspace(3) @_ZN4ompx5state12ThreadStatesE
  %entry = getelementptr ptr, ptr %table, i32 %thread
  %state = load ptr, ptr %entry
  %level = load i32, ptr %state
  ret i32 %level
}

; The variable's address is never taken, so it may still move to registers.
; CHECK-LABEL: @variable(
; CHECK-NOT: ptrtoint ptr{{( addrspace.5.)?}} %
; CHECK: call void @__omptarget_asan_report(
; CHECK: phi i32 [ 0,
define i32 @variable(i32 %i) #0 {
  %array = alloca [4 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %value = load i32, ptr addrspace(5) %element
  ret i32 %value
}

; CHECK-LABEL: @skipped_exchange(
; CHECK: phi { i32, i1 } [ { i32 0, i1 true },
define { i32, i1 } @skipped_exchange(ptr addrspace(3) %p) #0 {
  %result = cmpxchg ptr addrspace(3) %p, i32 1, i32 2 monotonic monotonic
  ret { i32, i1 } %result
}

; CHECK-LABEL: @plainly_good(
; CHECK-NOT: @__omptarget_asan
define void @plainly_good() #0 {
  store i32 1, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 3)
  ret void
}

; CHECK-LABEL: @opted_out(
; CHECK-NEXT: store i32 1, ptr %p
define void @opted_out(ptr %p) {
  store i32 1, ptr %p
  ret void
}

attributes #0 = { "omptarget-asan" "target-features"="+wavefrontsize32" }
