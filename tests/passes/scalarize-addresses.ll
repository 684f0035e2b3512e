; RUN: %opt -passes=asan-gpu-scalarize-addresses,verify -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @loop(
; CHECK: [[I:%.*]] = phi i32 [ 1, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK: [[WIDE:%.*]] = sext i32 [[I]] to i64
; CHECK-NEXT: [[AT:%.*]] = getelementptr float, ptr %a, i64 [[WIDE]]
; CHECK-NEXT: [[GLOBAL:%.*]] = addrspacecast ptr [[AT]] to ptr addrspace(1)
; CHECK-NEXT: store float 0.000000e+00, ptr addrspace(1) [[GLOBAL]]
; CHECK-NEXT: [[NEXT]] = add i32 [[I]], 2
define void @loop(ptr %a, i1 %again) "omptarget-asan" {
entry:
  br label %loop
loop:
  %i = phi <2 x i32> [ <i32 0, i32 1>, %entry ], [ %next, %loop ]
  %wide = sext <2 x i32> %i to <2 x i64>
  %at = getelementptr float, ptr %a, <2 x i64> %wide
  %global = addrspacecast <2 x ptr> %at to <2 x ptr addrspace(1)>
  %second = extractelement <2 x ptr addrspace(1)> %global, i64 1
  store float 0.0, ptr addrspace(1) %second
  %next = add <2 x i32> %i, <i32 2, i32 2>
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @choice(
; CHECK: [[LOADED:%.*]] = extractelement <2 x ptr> %loaded, i64 0
; CHECK-NEXT: [[CHOSEN:%.*]] = select i1 %which, ptr %a, ptr [[LOADED]]
; CHECK-NEXT: store i32 0, ptr [[CHOSEN]]
define void @choice(ptr %a, ptr %table, i1 %which) "omptarget-asan" {
  %loaded = load <2 x ptr>, ptr %table
  %given = insertelement <2 x ptr> poison, ptr %a, i64 0
  %both = select i1 %which, <2 x ptr> %given, <2 x ptr> %loaded
  %first = extractelement <2 x ptr> %both, i64 0
  store i32 0, ptr %first
  ret void
}
