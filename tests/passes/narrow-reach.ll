; RUN: split-file %s %t
; DEFINE: %{narrow} = %opt -passes=asan-gpu-insert-checks,asan-gpu-narrow-reach \
; DEFINE:   -mtriple=amdgcn-amd-amdhsa -S
; RUN: %{narrow} %t/heap.ll | FileCheck %s --check-prefix=HEAP
; RUN: %{narrow} %t/kept.ll | FileCheck %s --check-prefix=NOTHING
; RUN: %{narrow} %t/stored.ll | FileCheck %s --check-prefix=VARIABLES
; RUN: %{narrow} %t/team.ll | FileCheck %s --check-prefix=VARIABLES
; RUN: %{narrow} %t/variadic.ll | FileCheck %s --check-prefix=VARIABLES
; RUN: %{narrow} %t/call.ll | FileCheck %s --check-prefix=CODE
; RUN: %{narrow} %t/kernel.ll -mcpu=gfx90a | FileCheck %s --check-prefix=HOST
; RUN: %{narrow} %t/kernel.ll -mcpu=gfx90a -mattr=-xnack | FileCheck %s --check-prefix=SCALAR
; RUN: %{narrow} %t/kernel.ll -mcpu=gfx1100 | FileCheck %s --check-prefix=SCALAR
; RUN: %{narrow} %t/lanes.ll | FileCheck %s --check-prefix=LANES

; NOTHING: @__omptarget_asan_check(i64 {{%.*}}, i32 1025, i32 0,
; VARIABLES: @__omptarget_asan_check(i64 {{%.*}}, i32 1025, i32 1,
; CODE: @__omptarget_asan_check(i64 {{%.*}}, i32 2, i32 2,
; SCALAR: @__omptarget_asan_scalar_check(i64 {{%.*}}, i32 1025, i32 0,
; HOST: @__omptarget_asan_scalar_check(i64 {{%.*}}, i32 1025, i32 8,

; Only a kernel that never frees may remember the bounds of any block of the heap.
; HEAP-LABEL: @allocates(
; HEAP: @__omptarget_asan_scalar_check(i64 {{%.*}}, i32 1153, i32 4,
; HEAP-LABEL: @frees(
; HEAP: @__omptarget_asan_scalar_check(i64 {{%.*}}, i32 1025, i32 4,

; The scalar hook serves neither lanes with pointers of their own, nor a pointer
; that may lead to a variable, nor code without optimization.
; LANES-LABEL: @argument(
; LANES: @__omptarget_asan_scalar_check(i64 {{%.*}}, i32 66561, i32 0,
; LANES-LABEL: @rows(
; LANES-NOT: scalar_check
; LANES-LABEL: @unoptimized(
; LANES: @__omptarget_asan_check(

;--- lanes.ll
@shared = addrspace(3) global i32 poison
@cell = addrspace(1) global ptr addrspacecast (ptr addrspace(3) @shared to ptr)
define amdgpu_kernel void @argument(ptr addrspace(1) %p) "omptarget-asan" {
  store i32 1, ptr addrspace(1) %p
  ret void
}
define amdgpu_kernel void @rows(ptr addrspace(1) %rows) "omptarget-asan" {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr ptr, ptr addrspace(1) %rows, i32 %thread
  %row = load ptr, ptr addrspace(1) %at
  store i32 1, ptr %row
  ret void
}
define amdgpu_kernel void @variable() "omptarget-asan" {
  %p = load ptr, ptr addrspace(1) @cell
  store i32 1, ptr %p
  ret void
}
define amdgpu_kernel void @unoptimized(ptr addrspace(1) %p) noinline optnone "omptarget-asan" {
  store i32 1, ptr addrspace(1) %p
  ret void
}

;--- heap.ll
@cell = addrspace(1) global ptr null
define amdgpu_kernel void @allocates() "omptarget-asan" {
  %p = call ptr @__omptarget_asan_allocate(i64 4, i64 0, i32 -1, i64 0)
  %q = load ptr, ptr addrspace(1) @cell
  store i32 1, ptr %q
  ret void
}
define amdgpu_kernel void @frees() "omptarget-asan" {
  %p = call ptr @__omptarget_asan_allocate(i64 4, i64 0, i32 -1, i64 0)
  %q = load ptr, ptr addrspace(1) @cell
  store i32 1, ptr %q
  call void @release()
  ret void
}
define void @release() {
  call void @__omptarget_asan_free(i64 0, i32 -1, i64 0)
  ret void
}
declare ptr @__omptarget_asan_allocate(i64, i64, i32, i64)
declare void @__omptarget_asan_free(i64, i32, i64)

;--- kept.ll
@cell = addrspace(3) global ptr poison
define void @f(ptr %p) "omptarget-asan" {
  %variable = alloca ptr, addrspace(5)
  store ptr %p, ptr addrspace(5) %variable
  store ptr %p, ptr addrspace(3) @cell
  store i32 1, ptr %p
  ret void
}

;--- stored.ll
@cell = addrspace(1) global ptr null
define void @f(ptr %p) "omptarget-asan" {
  %variable = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %variable to ptr
  store ptr %flat, ptr addrspace(1) @cell
  store i32 1, ptr %p
  ret void
}

;--- team.ll
@shared = addrspace(3) global i32 poison
define void @kernel() {
  call void @f(ptr addrspacecast (ptr addrspace(3) @shared to ptr))
  ret void
}
define void @f(ptr %p) "omptarget-asan" {
  store i32 1, ptr %p
  ret void
}

;--- variadic.ll
define void @f(i32 %count, ...) "omptarget-asan" {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %p = load ptr, ptr addrspace(5) %list
  store i32 1, ptr %p
  ret void
}

;--- call.ll
define void @f(ptr %callee) "omptarget-asan" {
  call void %callee()
  ret void
}

;--- kernel.ll
@cell = external addrspace(1) global ptr
define amdgpu_kernel void @kernel() "omptarget-asan" {
  %p = load ptr, ptr addrspace(1) @cell
  store i32 1, ptr %p
  ret void
}
