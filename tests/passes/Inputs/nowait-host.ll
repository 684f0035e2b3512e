declare void @__kmpc_for_static_init_4u()
declare void @__kmpc_barrier()

define void @step() !dbg !3 {
  call void @__kmpc_for_static_init_4u(), !dbg !4
  call void @__kmpc_barrier(), !dbg !4
  call void @__kmpc_for_static_init_4u(), !dbg !5
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "a.f90", directory: "")
!3 = distinct !DISubprogram(name: "step", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 4, scope: !3)
!5 = !DILocation(line: 9, scope: !3)
