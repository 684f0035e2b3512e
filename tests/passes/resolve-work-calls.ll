; RUN: %opt -passes=asan-gpu-resolve-work-calls -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@_ZN4ompx5state9TeamStateE = internal addrspace(3) global [6 x ptr] poison
@own = addrspace(1) global ptr null
@taken = addrspace(1) global [2 x ptr] [ptr @wrapper, ptr @other]

; CHECK-LABEL: @worker(
; CHECK: icmp eq ptr %work, @wrapper
; CHECK: call void @wrapper(i16 0, i32 %thread)
; CHECK-NOT: call
; CHECK: unreachable
define void @worker(i32 %thread) {
  %work = load ptr, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 40)
  call void %work(i16 0, i32 %thread)
  ret void
}

; The program's own pointer may lead into another image.
; CHECK-LABEL: @program(
; CHECK-NEXT: load
; CHECK-NEXT: call void %callee(
define void @program() {
  %callee = load ptr, ptr addrspace(1) @own
  call void %callee(i16 0, i32 0)
  ret void
}

define internal void @wrapper(i16 %level, i32 %thread) {
  ret void
}
define internal void @other(i32 %thread) {
  ret void
}
define internal void @not_taken(i16 %level, i32 %thread) {
  ret void
}
