; RUN: %opt -passes=asan-gpu-insert-checks -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; Each lane tries the hint of its own row, though a check has by then replaced
; the address that the row is loaded from; and of a pointer in that row.
; CHECK-LABEL: @per_lane(
; CHECK: [[ROW:%.*]] = ptrtoint ptr %row to i32
; CHECK-NEXT: zext i32 [[ROW]]
; CHECK: [[DATA:%.*]] = ptrtoint ptr %data to i32
; CHECK-NEXT: zext i32 [[DATA]]
define void @per_lane(ptr %table, i64 %i) #0 {
  %at = getelementptr ptr, ptr %table, i64 %i
  %row = load ptr, ptr %at
  %data = load ptr, ptr %row
  store i32 1, ptr %data
  ret void
}

; After two misses a row's hint comes first, until the hook has to be called.
; CHECK-LABEL: @streak(
; CHECK: {{^}}loop:
; CHECK: [[MISSES:%[^ ]*]] = phi i32 [ 0, %entry ], [ [[NEXT:%[^ ]*]],
; CHECK: icmp uge i32 [[MISSES]], 2
; CHECK: load <2 x i64>
; CHECK: br i1 {{.*}} !prof
; CHECK: load <2 x i64>
; CHECK: [[MORE:%.*]] = add i32 [[MISSES]], 1
; CHECK: @__omptarget_asan_check(
; CHECK: phi i32 [ 0, %{{.*}} ], [ [[MORE]],
; CHECK: [[NEXT]] = phi i32
define amdgpu_kernel void @streak(ptr addrspace(1) %rows) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr ptr, ptr addrspace(1) %rows, i64 %i
  %row = load ptr, ptr addrspace(1) %at, !asan.in_bounds !{}
  store i32 1, ptr %row
  %next = add i64 %i, 1
  br label %loop
}

; The two copies of one load carry one cache to the next iteration.
; CHECK-LABEL: @unrolled(
; CHECK: {{^}}loop:
; CHECK-COUNT-2: phi i64
; CHECK-NEXT: %i = phi i32
define void @unrolled(ptr %rows) #0 !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [2 x ptr], ptr %rows, i32 %i
  %even = load ptr, ptr %at, !dbg !4, !asan.in_bounds !{}
  store i32 1, ptr %even, !dbg !4
  %after = getelementptr ptr, ptr %at, i32 1
  %odd = load ptr, ptr %after, !dbg !4, !asan.in_bounds !{}
  store i32 1, ptr %odd, !dbg !4
  %next = add i32 %i, 1
  br label %loop
}

; A table of rows and a row are two objects, though one location loads both.
; CHECK-LABEL: @levels(
; CHECK: {{^}}loop:
; CHECK-COUNT-4: phi i64
; CHECK-NEXT: %i = phi i32
define void @levels(ptr %planes) #0 !dbg !5 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr ptr, ptr %planes, i32 %i
  %rows = load ptr, ptr %at, !dbg !6, !asan.in_bounds !{}
  %row = load ptr, ptr %rows, !dbg !6
  store i32 1, ptr %row, !dbg !6
  %next = add i32 %i, 1
  br label %loop
}

; What the first call has learnt of the code serves the second.
; CHECK-LABEL: @calls(
; CHECK: [[BEGIN:%.*]] = call i64 @llvm.amdgcn.readfirstlane
; CHECK: [[KNOWN:%.*]] = phi i64 [ [[BEGIN]],
; CHECK: [[SECOND:%.*]] = ptrtoint ptr %second
; CHECK: icmp ult i64 {{%.*}}, [[KNOWN]]
define void @calls(ptr %first, ptr %second) #0 {
  call void %first()
  call void %second()
  ret void
}

; A cache waits on the stack during recursion, if it is needed afterwards.
; CHECK-LABEL: @recursive(
; CHECK: [[SAVED:%.*]] = alloca <2 x i64>
; CHECK-NOT: alloca
; CHECK: store volatile <2 x i64> {{.*}} [[SAVED]], {{.*}} !nosanitize
; CHECK-NEXT: call void @recursive(
; CHECK-NEXT: load volatile <2 x i64>, {{.*}} [[SAVED]]
; CHECK-NOT: volatile
; CHECK: ret void
define void @recursive(ptr %again, ptr %once) #0 {
  store i32 1, ptr %again
  store i32 1, ptr %once
  call void @recursive(ptr %once, ptr %again)
  store i32 2, ptr %again
  call void @recursive(ptr %once, ptr %again)
  ret void
}

attributes #0 = { "omptarget-asan" "target-cpu"="gfx90a" }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "unrolled", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = distinct !DISubprogram(name: "levels", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!6 = !DILocation(line: 2, scope: !5)
