; Only the functions of a cycle lose norecurse.
; RUN: %opt -passes=asan-gpu-admit-recursion -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: define void @entry() [[KEPT:#[0-9]+]] {
define void @entry() norecurse {
  call void @parallel()
  ret void
}

; CHECK: define internal void @parallel() {
define internal void @parallel() norecurse {
  call void @outlined()
  ret void
}

; CHECK: define internal void @outlined() {
define internal void @outlined() norecurse {
  call void @parallel()
  ret void
}

; CHECK: attributes [[KEPT]] = { norecurse }
