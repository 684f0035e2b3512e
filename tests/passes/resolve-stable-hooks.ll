; RUN: %opt -passes=asan-gpu-resolve-stable-hooks -S %s | FileCheck %s --check-prefix=OURS
; RUN: %opt -passes=asan-gpu-resolve-stable-hooks -S %s \
; RUN:   -omptarget-asan-runtime=%project_lib/devicertl.bc | FileCheck %s --check-prefix=THEIRS

target triple = "amdgcn-amd-amdhsa"

; OURS: declare void @__asan_load4(
; OURS: !"omptarget-asan", i32 1
; THEIRS: define weak_odr {{.*}} @__asan_load4(
; THEIRS: !"omptarget-asan-per-file"
define void @f(i64 %address) {
  call void @__asan_load4(i64 %address)
  ret void
}

declare void @__asan_load4(i64)
