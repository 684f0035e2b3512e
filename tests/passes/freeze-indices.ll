; RUN: %opt -passes=asan-gpu-freeze-indices,slsr -S %s | FileCheck %s
; LLVM 22 needs the repair, and 19 does not.
; RUN: opt -passes=slsr -S %s | %if llvm-22 %{ not %} FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: %second = getelementptr i32, ptr addrspace(1) %array,
define void @neighbours(ptr addrspace(1) %array, i32 %index) {
  %wide = sext i32 %index to i64
  %first = getelementptr i32, ptr addrspace(1) %array, i64 %wide
  store i32 0, ptr addrspace(1) %first
  %next = add i32 %index, 1
  %wide.next = sext i32 %next to i64
  %second = getelementptr i32, ptr addrspace(1) %array, i64 %wide.next
  store i32 0, ptr addrspace(1) %second
  ret void
}
