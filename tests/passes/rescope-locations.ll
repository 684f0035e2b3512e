; RUN: %opt -disable-auto-upgrade-debug-info -disable-verify -passes=asan-gpu-rescope-locations %s \
; RUN:   | opt -S 2>&1 | FileCheck %s --implicit-check-not=invalid

; CHECK: define void @parent() !dbg [[PARENT:![0-9]+]]
; CHECK: ret void, !dbg [[PLACE:![0-9]+]]
; CHECK: [[PLACE]] = !DILocation(line: 7, scope: [[PARENT]])
define void @parent() !dbg !2 {
  ret void, !dbg !DILocation(line: 7, scope: !4)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!2 = distinct !DISubprogram(name: "parent", file: !3, unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "task", file: !3, unit: !1, spFlags: DISPFlagDefinition)
