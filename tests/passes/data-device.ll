; RUN: %opt -passes=asan-gpu-data-plan,asan-gpu-data-check-device -S %s | FileCheck %s

target datalayout = "A5-p3:32:32-p5:32:32"
target triple = "amdgcn-amd-amdhsa"

; It reads its second argument, and writes words to its third.
; CHECK: @scale.asan.data = {{.*}} { i16 3, i8 0, i8 0, [3 x i8] c"\00\01\04" }

; The version for all doubts comes first, and that for valid buffers has no test.
; CHECK-LABEL: @scale(
; CHECK: call i64 @__omptarget_asan_data_read(
; CHECK: call void @__omptarget_asan_data_write(
; CHECK: %value.valid = load float
; CHECK-NEXT: fmul
; CHECK-NEXT: store float
; CHECK-NEXT: ret void
; CHECK: %value.first = load float
; CHECK-NOT: data_read
; CHECK: call void @__omptarget_asan_data_write(
; CHECK: asm sideeffect "s_endpgm"
define amdgpu_kernel void @scale(ptr %launch, ptr %in, ptr %out) "omptarget-asan-data" {
  %value = load float, ptr %in, !asan.data.used !{}
  %scaled = fmul float %value, 2.0
  store float %scaled, ptr %out
  ret void
}
