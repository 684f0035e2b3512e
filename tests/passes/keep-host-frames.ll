; A call of libomptarget gets the scope of the code before it, and is no tail call.
; RUN: %opt -passes=asan-gpu-keep-host-frames -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @step(
; CHECK-NEXT: {{^}}  call void @other(), !dbg
; CHECK-NEXT: notail call void @__tgt_target_kernel(), !dbg [[PLACE:![0-9]+]]
; CHECK-NEXT: {{^}}  call void @other(){{$}}
; CHECK-NEXT: notail call void @omp_target_free()
; CHECK-DAG: [[PLACE]] = !DILocation(line: 0, scope: [[BLOCK:![0-9]+]])
; CHECK-DAG: [[BLOCK]] = distinct !DILexicalBlock(
define void @step() !dbg !3 {
  call void @other(), !dbg !5
  call void @__tgt_target_kernel()
  call void @other()
  tail call void @omp_target_free(), !dbg !5
  ret void
}

declare void @other()
declare void @__tgt_target_kernel()
declare void @omp_target_free()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "step.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "step", file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DILexicalBlock(scope: !3, file: !1, line: 2)
!5 = !DILocation(line: 3, scope: !4)
