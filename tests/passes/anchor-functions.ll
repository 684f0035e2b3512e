; RUN: %opt -passes=asan-gpu-anchor-functions %s | llc -mcpu=gfx90a | FileCheck %s
; The repair is still needed.
; RUN: not --crash llc -mcpu=gfx90a -disable-symbolication < %s 2>&1 | grep 'Function register usage analysis'

target triple = "amdgcn-amd-amdhsa"

; CHECK: never_called:
; CHECK: __omptarget_asan_anchor:
define internal void @never_called() norecurse {
  ret void
}

define amdgpu_kernel void @kernel() {
  ret void
dead:
  call void @never_called()
  ret void
}
