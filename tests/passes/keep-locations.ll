; RUN: %opt -passes='loop-mssa(licm),instcombine<no-verify-fixpoint>' -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: load i32, ptr %in, {{.*}} !dbg [[HOISTED:![0-9]+]]
; CHECK: loop:
; CHECK: then:
; CHECK-NEXT: load i32, ptr %p
; CHECK-NEXT: br
; CHECK: else:
; CHECK-NEXT: load i32, ptr %q
; CHECK-NEXT: br
; CHECK: [[HOISTED]] = !DILocation(line: 11,
define i32 @f(ptr %in, ptr %p, ptr %q) "omptarget-asan" !dbg !2 {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %in, !dbg !11
  %next = add i32 %sum, %x, !dbg !12
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  %odd = trunc i32 %next to i1
  br i1 %odd, label %then, label %else, !dbg !13
then:
  %y = load i32, ptr %p, !dbg !14
  br label %join
else:
  %z = load i32, ptr %q, !dbg !15
  br label %join
join:
  %result = phi i32 [ %y, %then ], [ %z, %else ]
  ret i32 %result
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!2 = distinct !DISubprogram(file: !3, line: 10, unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.c", directory: "")
!11 = !DILocation(line: 11, scope: !2)
!12 = !DILocation(line: 12, scope: !2)
!13 = !DILocation(line: 13, scope: !2)
!14 = !DILocation(line: 14, scope: !2)
!15 = !DILocation(line: 15, scope: !2)
