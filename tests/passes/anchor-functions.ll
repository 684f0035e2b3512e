; RUN: %opt -passes=asan-gpu-anchor-functions %s | llc -mcpu=gfx90a | FileCheck %s
; LLVM 19 needs the repair, and 22 does not.
; RUN: %if llvm-22 %{ llc -mcpu=gfx90a < %s %} %else %{ not --crash llc -mcpu=gfx90a \
; RUN:   -disable-symbolication < %s 2>&1 | grep 'Function register usage analysis' %}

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
