; RUN: %opt -passes=asan-gpu-unify-stdio -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: @stderr = internal addrspace(1) global ptr inttoptr (i64 2 to ptr)
; CHECK: [[LINE:@[0-9]+]] = {{.*}} c"%s\0A\00"
@stderr = external addrspace(1) global ptr

; CHECK-LABEL: @formatted(
; CHECK: alloca { i32, double }
; CHECK: [[IS_OUTPUT:%.*]] = icmp eq ptr %stream, inttoptr (i64 1 to ptr)
; CHECK: [[FLAG:%.*]] = select i1 [[IS_OUTPUT]], i32 0, i32 -2147483648
; CHECK: [[SIZE:%.*]] = or i32 [[FLAG]], 16
; CHECK: call i32 @__llvm_omp_vprintf(ptr %format, ptr {{%.*}}, i32 [[SIZE]])
define void @formatted(ptr %stream, ptr %format) {
  call i32 (ptr, ptr, ...) @fprintf(ptr %stream, ptr %format, i32 1, double 2.0)
  ret void
}

; CHECK-LABEL: @line(
; CHECK: call i32 @__llvm_omp_vprintf({{.*}} [[LINE]] {{.*}}, i32 8)
define void @line(ptr %text) {
  call i32 @puts(ptr %text)
  ret void
}

; A program's own definition stays.
; CHECK-LABEL: @character(
; CHECK-NEXT: call i32 @putchar(
define void @character() {
  call i32 @putchar(i32 10)
  ret void
}

define i32 @putchar(i32 %c) {
  ret i32 %c
}

declare i32 @fprintf(ptr, ptr, ...)
declare i32 @puts(ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
