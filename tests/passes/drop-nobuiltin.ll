; RUN: %opt -passes=asan-gpu-drop-nobuiltin -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: define internal void @internal() {
define internal void @internal() nobuiltin {
  ret void
}

; Its callers count on the calling convention, which it keeps to.
; CHECK: define void @external() #0 {
define void @external() nobuiltin {
  ret void
}
