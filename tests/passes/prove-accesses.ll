; RUN: %opt -passes=asan-gpu-prove-accesses -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [16 x [16 x i32]] poison

; CHECK-LABEL: @mask(
; CHECK: load i32, ptr addrspace(3) %fits, align 4, !asan.in_bounds
; CHECK: load i64, ptr addrspace(3) %fits, align 8{{$}}
define void @mask(i32 %i) #0 {
  %low = and i32 %i, 255
  %fits = getelementptr i32, ptr addrspace(3) @tile, i32 %low
  load i32, ptr addrspace(3) %fits
  load i64, ptr addrspace(3) %fits
  ret void
}

; Only the source of this copy is confined.
; CHECK-LABEL: @copy(
; CHECK: call void @llvm.memcpy{{.*}}), !asan.source_in_bounds !{{[0-9]+$}}
define void @copy(i32 %i) #0 {
  %row = and i32 %i, 15
  %from = getelementptr [16 x i32], ptr addrspace(3) @tile, i32 %row
  %to = getelementptr i32, ptr addrspace(3) %from, i32 1
  call void @llvm.memcpy(ptr addrspace(3) %to, ptr addrspace(3) %from, i64 64, i1 false)
  ret void
}

; CHECK-LABEL: @condition(
; CHECK: store i32 1, {{.*}} !asan.in_bounds
; CHECK: store i32 2, ptr addrspace(3) %element, align 4{{$}}
define void @condition(i32 %i) #0 {
  %element = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  %small = icmp ult i32 %i, 256
  br i1 %small, label %then, label %else
then:
  store i32 1, ptr addrspace(3) %element
  ret void
else:
  store i32 2, ptr addrspace(3) %element
  ret void
}

; CHECK-LABEL: @team_that_fits(
; CHECK: store {{.*}} !asan.in_bounds
define amdgpu_kernel void @team_that_fits() #0 "amdgpu-flat-work-group-size"="1,256" {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %element = getelementptr i32, ptr addrspace(3) @tile, i32 %thread
  store i32 1, ptr addrspace(3) %element
  ret void
}

; CHECK-LABEL: @team_too_large(
; CHECK-NOT: !asan.in_bounds
define amdgpu_kernel void @team_too_large() #0 "amdgpu-flat-work-group-size"="1,257" {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %element = getelementptr i32, ptr addrspace(3) @tile, i32 %thread
  store i32 1, ptr addrspace(3) %element
  ret void
}

; CHECK-LABEL: @half_the_team(
; CHECK: store {{.*}} !asan.in_bounds
define amdgpu_kernel void @half_the_team() #0 "amdgpu-flat-work-group-size"="1,256" {
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %implicit, i64 12
  %size = load i16, ptr addrspace(4) %field
  %wide = zext i16 %size to i32
  %half = lshr i32 %wide, 1
  %element = getelementptr i32, ptr addrspace(3) @tile, i32 %half
  store i32 1, ptr addrspace(3) %element
  ret void
}

; The square is negative if it overflows, and so is its remainder.
; CHECK-LABEL: @overflow(
; CHECK: mul nsw
; CHECK-NOT: !asan.in_bounds
; CHECK: ret void
define void @overflow(i32 %i) #0 {
  %positive = lshr i32 %i, 1
  %square = mul nsw i32 %positive, %positive
  %rest = srem i32 %square, 256
  %element = getelementptr i32, ptr addrspace(3) @tile, i32 %rest
  store i32 1, ptr addrspace(3) %element
  ret void
}

attributes #0 = { "omptarget-asan" }
