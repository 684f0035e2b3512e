; RUN: %opt -passes=asan-gpu-keep-loads-scalar %s | llc -mcpu=gfx90a \
; RUN:   | FileCheck %s --implicit-check-not=global_load

; Without the pass, the call before the loop makes a vector load of the one in it.
; RUN: llc -mcpu=gfx90a < %s | FileCheck %s --check-prefix=FAULT

target triple = "amdgcn-amd-amdhsa"

; CHECK: s_barrier
; CHECK: s_load_dword s{{[0-9]+}}, s[{{.*}}], 0x30
; FAULT: global_load_dword {{.*}} offset:48
define amdgpu_kernel void @kernel(ptr addrspace(1) noalias %this,
                                  ptr addrspace(1) noalias %out, i1 %bad) #0 {
entry:
  br i1 %bad, label %slow, label %before
slow:
  call void @hook()
  br label %before
before:
  br label %loop
loop:
  call void @llvm.amdgcn.s.barrier()
  %member = getelementptr i8, ptr addrspace(1) %this, i64 48
  %count = load i32, ptr addrspace(1) %member
  store i32 %count, ptr addrspace(1) %out
  fence syncscope("workgroup") seq_cst
  %done = icmp eq i32 %count, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The same for a call at the end of an iteration.
; CHECK: s_barrier
; CHECK: s_load_dword s{{[0-9]+}}, s[{{.*}}], 0x40
; FAULT: global_load_dword {{.*}} offset:64
define amdgpu_kernel void @latch(ptr addrspace(1) noalias %this,
                                 ptr addrspace(1) noalias %out, i1 %bad) #0 {
entry:
  fence syncscope("workgroup") seq_cst
  br label %loop
loop:
  call void @llvm.amdgcn.s.barrier()
  %member = getelementptr i8, ptr addrspace(1) %this, i64 64
  %count = load i32, ptr addrspace(1) %member
  store i32 %count, ptr addrspace(1) %out
  fence syncscope("workgroup") seq_cst
  br i1 %bad, label %slow, label %latch
slow:
  call void @hook()
  br label %latch
latch:
  %done = icmp eq i32 %count, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare void @hook() memory(read, inaccessiblemem: readwrite)

attributes #0 = { "omptarget-asan" }
