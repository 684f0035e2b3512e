; RUN: %opt -omptarget-asan-ir-input -passes=asan-gpu-prepare-ir-input -S %s | FileCheck %s
; RUN: sed 's/@first() {/@first() sanitize_address {/' %s \
; RUN:   | %opt -omptarget-asan-ir-input -passes=asan-gpu-prepare-ir-input -S \
; RUN:   | FileCheck %s --check-prefix=CHOSEN

target triple = "amdgcn-amd-amdhsa"

define void @first() {
  ret void
}

; CHECK: define void @second() #0 {
; CHECK: attributes #0 = { sanitize_address }
; CHOSEN: define void @second() {
define void @second() {
  ret void
}
