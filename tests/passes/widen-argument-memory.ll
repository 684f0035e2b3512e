; RUN: %opt -passes=asan-gpu-widen-argument-memory -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: define internal void @internal(ptr %p) [[WIDE:#[0-9]+]]
define internal void @internal(ptr %p) memory(argmem: write) {
  ret void
}

; CHECK: define void @external(ptr %p) [[NARROW:#[0-9]+]]
define void @external(ptr %p) memory(argmem: write) {
  ret void
}

; CHECK: attributes [[WIDE]] = { memory(write, inaccessiblemem: none{{.*}}) }
; CHECK: attributes [[NARROW]] = { memory(argmem: write) }
