; RUN: %opt -passes=asan-gpu-finish-stable-checks -S %s | FileCheck %s \
; RUN:   --implicit-check-not=__asan_store4 --implicit-check-not=sanitize_address

target triple = "amdgcn-amd-amdhsa"

; CHECK: define void @f(i64 %address) {{(#[0-9]+ )?}}{
; CHECK: define internal void @__asan_load4(
; CHECK: !"omptarget-asan-per-file"
define void @f(i64 %address) sanitize_address {
  call void @__asan_load4(i64 %address)
  ret void
}

declare void @__asan_load4(i64)
declare void @__asan_store4(i64)
