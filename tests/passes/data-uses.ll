; RUN: %opt -passes=asan-gpu-data-mark-uses,asan-gpu-data-fill-variables -S %s -o %t.ll
; RUN: FileCheck %s --check-prefix=MARKED < %t.ll
; RUN: %opt -passes='function(sroa,asan-gpu-data-prune-uses),asan-gpu-data-promote,asan-gpu-data-settle-uses' \
; RUN:   -S %t.ll | FileCheck %s --check-prefix=SETTLED

target datalayout = "A5-p3:32:32-p5:32:32"
target triple = "amdgcn-amd-amdhsa"

; MARKED-LABEL: @copy(
; MARKED-NOT: annotation
; MARKED: ret void
define void @copy(ptr %to, ptr %from) sanitize_address {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; MARKED-LABEL: @bit_field(
; MARKED-NOT: annotation
; MARKED: ret void
define void @bit_field(ptr %word) sanitize_address {
  %old = load i32, ptr %word
  %rest = and i32 %old, -8
  %new = or i32 %rest, 5
  store i32 %new, ptr %word
  ret void
}

; MARKED-LABEL: @sum(
; MARKED: call i32 @llvm.annotation.i32.p0(i32 %value,
; SETTLED-LABEL: @sum(
; SETTLED: %value = load i32, ptr %from, align 4, !asan.data.used
; SETTLED-NOT: annotation
define i32 @sum(ptr %from) sanitize_address {
  %value = load i32, ptr %from
  %next = add i32 %value, 1
  ret i32 %next
}

; The use is conditional, and the variable is only sometimes written.
; MARKED-LABEL: @sometimes(
; MARKED: [[FILL:%.*]] = call i32 @__omptarget_asan_unwritten.i32(
; MARKED: store i32 [[FILL]], ptr addrspace(5) %gain
; SETTLED-LABEL: @sometimes(
; SETTLED: load i32, ptr %from, align 4{{$}}
; SETTLED: [[GAIN:%.*]] = phi i32
; SETTLED: call i32 @llvm.annotation.i32.p0(i32 [[GAIN]],
define i32 @sometimes(ptr %from, i1 %sets, i1 %uses) sanitize_address {
entry:
  %gain = alloca i32, addrspace(5)
  br i1 %sets, label %set, label %test
set:
  %value = load i32, ptr %from
  store i32 %value, ptr addrspace(5) %gain
  br label %test
test:
  br i1 %uses, label %use, label %end
use:
  %kept = load i32, ptr addrspace(5) %gain
  %twice = mul i32 %kept, 2
  ret i32 %twice
end:
  ret i32 0
}
