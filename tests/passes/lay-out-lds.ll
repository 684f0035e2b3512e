; RUN: split-file %s %t
; RUN: %opt -passes=asan-gpu-lay-out-lds -S %t/checked.ll | FileCheck %s --check-prefix=INPLACE
; RUN: %opt -passes=asan-gpu-lay-out-lds -omptarget-asan-lds=global -S %t/checked.ll -o %t/global.ll
; RUN: FileCheck %s --input-file=%t/global.ll --check-prefix=GLOBAL --implicit-check-not='addrspace(3) global' --implicit-check-not='store i32 1, ptr addrspace(3)'
; RUN: llc -mcpu=gfx90a %t/global.ll -o - | FileCheck %s --check-prefix=ISA --implicit-check-not=ds_
; RUN: %opt -passes=asan-gpu-place-plain-lds -omptarget-asan-lds=global -S %t/plain.ll | FileCheck %s --check-prefix=PLAIN

; What both kernels reach comes first. The others share their place.
; INPLACE: @first = {{.*}} !absolute_symbol [[SECOND_PLACE:![0-9]+]]
; INPLACE: @second = {{.*}} !absolute_symbol [[SECOND_PLACE]]
; INPLACE: @both = {{.*}} !absolute_symbol [[FIRST_PLACE:![0-9]+]]
; INPLACE: @a.asan = protected {{.*}} { i32 0, i32 0, {{.*}} { i32 2, i32 116, i32 16, i32 4, {{.*}} i32 64, i32 20,
; INPLACE: "amdgpu-lds-size"="116"
; INPLACE: [[SECOND_PLACE]] = !{i32 64, i32 65}
; INPLACE: [[FIRST_PLACE]] = !{i32 16, i32 17}

; GLOBAL: @a.asan = protected {{.*}} { i32 1,
; GLOBAL-LABEL: @unchecked(
; GLOBAL: store i32 1, ptr addrspace(1)
; GLOBAL-LABEL: @a(
; GLOBAL: fence syncscope("workgroup") release
; GLOBAL-NEXT: call void @llvm.amdgcn.s.barrier()
; GLOBAL-LABEL: @b(
; GLOBAL: phi ptr [ [[SAME:%.*]], %{{.*}} ], [ [[SAME]], %{{.*}} ], [ null,
; ISA: .amdhsa_group_segment_fixed_size 0

; PLAIN: @alone = internal addrspace(3) global i32 poison{{$}}

;--- checked.ll
target triple = "amdgcn-amd-amdhsa"

@first = internal addrspace(3) global [5 x i32] poison
@second = internal addrspace(3) global [5 x i32] poison
@both = internal addrspace(3) global i32 poison

define void @unchecked() {
  store i32 1, ptr addrspace(3) @both
  ret void
}

; Constant expressions use the variable.
define amdgpu_kernel void @a(ptr %out) "omptarget-asan" {
  store i32 1, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @first, i32 2)
  store i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @first to ptr) to i64), ptr %out
  call void @llvm.amdgcn.s.barrier()
  call void @unchecked()
  ret void
}

; A phi names one predecessor twice.
define amdgpu_kernel void @b(i32 %n) "omptarget-asan" {
entry:
  call void @unchecked()
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  br label %join
join:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @second to ptr), %entry ],
               [ addrspacecast (ptr addrspace(3) @second to ptr), %entry ],
               [ null, %other ]
  store i32 1, ptr %p
  ret void
}

;--- plain.ll
target triple = "amdgcn-amd-amdhsa"

@alone = internal addrspace(3) global i32 poison

define amdgpu_kernel void @k() {
  store i32 1, ptr addrspace(3) @alone
  ret void
}
