; RUN: %opt -passes=asan-gpu-load-arguments-singly,instcombine -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The first pointer follows the padding after the count.
; CHECK-LABEL: @many(
; CHECK: [[SEGMENT:%.*]] = call {{.*}} @llvm.amdgcn.kernarg.segment.ptr()
; CHECK-NEXT: [[FIRST:%.*]] = getelementptr {{.*}} [[SEGMENT]], i64 8
; CHECK-NEXT: load volatile ptr, ptr addrspace(4) [[FIRST]]
; CHECK-COUNT-11: load volatile ptr
; CHECK-NOT: ptr %a
; CHECK: ret void
define amdgpu_kernel void @many(i32 %count,
    ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f,
    ptr %g, ptr %h, ptr %i, ptr %j, ptr %k, ptr %l) #0 {
  call void (...) @use(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f)
  call void (...) @use(ptr %g, ptr %h, ptr %i, ptr %j, ptr %k, ptr %l)
  ret void
}

; CHECK-LABEL: @fewer_used(
; CHECK-NOT: load
define amdgpu_kernel void @fewer_used(i32 %count,
    ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f,
    ptr %g, ptr %h, ptr %i, ptr %j, ptr %k, ptr %l) #0 {
  call void (...) @use(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f)
  call void (...) @use(ptr %g, ptr %h, ptr %i, ptr %j, ptr %k)
  ret void
}

declare void @use(...)

attributes #0 = { "omptarget-asan" }
