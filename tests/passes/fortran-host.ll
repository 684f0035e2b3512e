; What Flang leaves unnamed is named from debug information, in Clang's order.
; RUN: %opt -passes=asan-gpu-fortran-describe-directives,asan-gpu-fortran-request-checks \
; RUN:   -S %s | FileCheck %s

@item = private constant [23 x i8] c";a.f90;unknown;3;16;;\00\00"
@place = private constant [23 x i8] c";FIRModule;step;7;11;;\00"
@ident = private constant { i32, ptr } { i32 0, ptr @place }
@.offload_maptypes = private constant [1 x i64] [i64 1]
@.offload_mapnames = private constant [1 x ptr] [ptr @item]

; CHECK: @.offload_mapnames = {{.*}} [ptr [[ITEM:@[0-9]+]]]
; CHECK: [[ITEM]] = {{.*}} c";field;a.f90;3;16;;\00"
; CHECK: c";a.f90;step;7;11;;\00"
; CHECK: define void @step({{.*}} [[CHECKED:#[0-9]+]]
; CHECK: store i64 %count
; CHECK: call void @__omptarget_asan_describe_array(ptr [[ITEM]],
; CHECK: attributes [[CHECKED]] = { sanitize_address }
define void @step(ptr %field, i64 %count) !dbg !2 {
  %.offload_baseptrs = alloca [1 x ptr]
    #dbg_value(i64 %count, !5, !DIExpression(), !4)
    #dbg_declare(ptr %field, !6, !DIExpression(), !4)
  %first = getelementptr [1 x ptr], ptr %.offload_baseptrs, i32 0, i32 0
  store ptr %field, ptr %first
  call void @__tgt_target_data_begin_mapper(ptr @ident, ptr %first, ptr @.offload_maptypes, ptr @.offload_mapnames), !dbg !4
  ret void
}

declare void @__tgt_target_data_begin_mapper(ptr, ptr, ptr, ptr)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !3)
!2 = distinct !DISubprogram(file: !3, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.f90", directory: "")
!4 = !DILocation(line: 9, scope: !2)
!5 = !DILocalVariable(name: "count", scope: !2, type: !8)
!6 = !DILocalVariable(name: "field", scope: !2, file: !3, line: 3, type: !7)
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, elements: !{!DISubrange(count: !5)})
!8 = !DIBasicType(size: 64)
