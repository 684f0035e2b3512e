; RUN: %opt -passes=asan-gpu-prepare-printf,asan-gpu-lower-printf -S %s | FileCheck %s
; RUN: sed '/the program.s$/d' %s | %opt -passes=asan-gpu-prepare-printf,asan-gpu-lower-printf -S \
; RUN:   | not grep 'call i32'

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @checked(
; CHECK-NEXT: call i32 @__omptarget_asan_print(ptr %format, ptr null, i32 0,
define void @checked(ptr %format) "omptarget-asan" {
  call i32 @__llvm_omp_vprintf(ptr %format, ptr null, i32 0) ; the program's
  ret void
}

; CHECK-LABEL: @__kmpc_debug(
; CHECK-NEXT: call i32 @__llvm_omp_vprintf(
define void @__kmpc_debug(ptr %format) {
  call i32 @__llvm_omp_vprintf(ptr %format, ptr null, i32 0)
  ret void
}

; CHECK: declare i32 @__llvm_omp_vprintf(
define i32 @__llvm_omp_vprintf(ptr %format, ptr %arguments, i32 %size) {
  ret i32 -1
}
