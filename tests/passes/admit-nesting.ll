; RUN: sed s/PARALLEL/__kmpc_parallel_%if llvm-22 %{60%} %else %{51%}/ %s \
; RUN:   | %opt -passes=asan-gpu-admit-nesting -S | FileCheck %s

declare void @PARALLEL(ptr)

; CHECK: define void @team() #0
define void @team() norecurse {
  call void @PARALLEL(ptr @outer)
  ret void
}

; CHECK: define internal void @outer() {
define internal void @outer() norecurse {
  call void @PARALLEL(ptr @inner)
  ret void
}

; CHECK: define internal void @inner()
; CHECK: attributes #0 = { norecurse }
define internal void @inner() norecurse {
  ret void
}
