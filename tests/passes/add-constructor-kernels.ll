; RUN: %opt -passes=asan-gpu-add-constructor-kernels %s | llc -mcpu=gfx90a \
; RUN:   | FileCheck %s --implicit-check-not=hidden_hostcall_buffer
; The pass is still needed.
; RUN: llc -mcpu=gfx90a < %s | grep hidden_hostcall_buffer

target triple = "amdgcn-amd-amdhsa"

; CHECK: .name: amdgcn.device.init
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }]
  [{ i32, ptr, ptr } { i32 1, ptr @constructor, ptr null }]

define void @constructor() {
  ret void
}
