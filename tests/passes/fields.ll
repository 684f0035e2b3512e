; RUN: %opt -passes='function(asan-gpu-merge-checks),asan-gpu-insert-checks' -S %s \
; RUN:   | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; A table gives the number of fields. Each has its source, offset and bias, and
; whether it is written.
; CHECK-DAG: @nested.asan.fields = {{.*}} [i32 2, i32 0, i32 8, i32 8, i32 0, i32 2, i32 16, i32 4, i32 0]
; CHECK-DAG: @swap.asan.fields = {{.*}} [i32 2, i32 0, i32 0, i32 0, i32 1, i32 0, i32 8, i32 0, i32 1]
; CHECK-DAG: @reloaded.asan.fields = {{.*}} [i32 1, i32 0, i32 0, i32 1, i32 0]
; CHECK-DAG: @versioned.asan.fields = {{.*}} [i32 2, i32 0, i32 0, i32 4, i32 0, i32 0, i32 8, i32 4, i32 0]
; CHECK-DAG: @declared.asan.fields = {{.*}} [i32 1, i32 -1, i32 8, i32 4, i32 0], [5 x i8] c"mesh\00"
; CHECK-NOT: @rows.asan.fields

; The bounds follow those of the two arguments, and the room for windows.
; CHECK-LABEL: @nested(
; CHECK: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 1344
; CHECK: getelementptr inbounds i8, ptr addrspace(4) {{%.*}}, i64 1360
define amdgpu_kernel void @nested(ptr %outer, i64 %i) #0 {
  %to.inner = getelementptr i8, ptr %outer, i64 8
  %inner = load ptr, ptr %to.inner
  %to.data = getelementptr i8, ptr %inner, i64 16
  %data = load ptr, ptr %to.data
  %element = getelementptr i32, ptr %data, i64 %i
  store i32 0, ptr %element
  ret void
}

; The host cannot write to a variable that is not exported.
@mesh = protected addrspace(1) global [2 x ptr] zeroinitializer
@own = internal addrspace(1) global ptr null
define amdgpu_kernel void @declared() #0 {
  %data = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @mesh, i64 8)
  store i32 0, ptr %data
  %other = load ptr, ptr addrspace(1) @own
  store i32 0, ptr %other
  ret void
}

define amdgpu_kernel void @swap(ptr %pair) #0 {
  %old = load <2 x ptr>, ptr %pair
  %new = shufflevector <2 x ptr> %old, <2 x ptr> poison, <2 x i32> <i32 1, i32 0>
  store <2 x ptr> %new, ptr %pair
  ret void
}

; Both loads are of one field, whose bounds all lanes share.
; CHECK-LABEL: @reloaded(
; CHECK: @__omptarget_asan_check(
; CHECK-COUNT-2: call i64 @llvm.amdgcn.readfirstlane.i64(
; CHECK: ret void
define amdgpu_kernel void @reloaded(ptr addrspace(1) %struct) #0 {
  %p = load ptr, ptr addrspace(1) %struct
  store i8 0, ptr %p
  %q = load ptr, ptr addrspace(1) %struct
  store i8 1, ptr %q
  ret void
}

; The phi that joins two versions of a load is still a field. Nor is it a node of
; a list, where one bad load would make its neighbours read as zero.
; CHECK-LABEL: @versioned(
; CHECK-NOT: select i1 {{%.*}}, i64 {{%.*}}, i64 {{%.*}}
; CHECK: ret void
define amdgpu_kernel void @versioned(ptr %struct) #0 {
  %p = load ptr, ptr %struct
  %field = getelementptr i8, ptr %struct, i64 8
  %q = load ptr, ptr %field
  %x = load i32, ptr %p
  %next = getelementptr i8, ptr %p, i64 8
  %y = load i32, ptr %next
  %sum = add i32 %x, %y
  store i32 %sum, ptr %q
  ret void
}

; A miss tries the pointer's hint before the hook.
; CHECK-LABEL: @rows(
; CHECK: ballot
; CHECK: load <2 x i64>, ptr addrspace(4)
; CHECK: ballot
; CHECK: @__omptarget_asan_check(
define amdgpu_kernel void @rows(ptr %table, i64 %i) #0 {
  %entry = getelementptr ptr, ptr %table, i64 %i
  %row = load ptr, ptr %entry
  store i8 0, ptr %row
  ret void
}

attributes #0 = { "omptarget-asan" }
