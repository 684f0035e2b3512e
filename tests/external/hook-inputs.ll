; A runtime that reads its thread's number is given it, although the target had
; concluded that the kernel needs none.
; RUN: %amdgcn -O2 -fsanitize=address %lib=%s -S -emit-llvm %inputs/copy.c -o - \
; RUN:   | FileCheck %s
; CHECK: define {{.*}} @copy({{.*}} [[COPY:#[0-9]+]]
; CHECK: attributes [[COPY]] =
; CHECK-NOT: memory(
; CHECK-SAME: "amdgpu-no-hostcall-ptr"
; CHECK-SAME: "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-z"

target triple = "amdgcn-amd-amdhsa"

@thread = addrspace(1) global i32 0

define void @__asan_load1(i64 %address) {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  store i32 %y, ptr addrspace(1) @thread
  ret void
}

define void @__asan_store4(i64 %address) {
  ret void
}
