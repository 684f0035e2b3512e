; RUN: %opt -passes=asan-gpu-anchor-results,sink -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The sum sinks to the eighth check, and no further.
; CHECK: {{^}}b7:
; CHECK: %sum = fadd
; CHECK: {{^}}b8:
define float @long(ptr %p, ptr %q, i1 %bad) #0 {
b0:
  %x = load float, ptr %p
  %y = load float, ptr %q
  %sum = fadd float %x, %y
  br i1 %bad, label %slow0, label %b1, !prof !0
slow0:
  br label %b1
b1:
  br i1 %bad, label %slow1, label %b2, !prof !0
slow1:
  br label %b2
b2:
  br i1 %bad, label %slow2, label %b3, !prof !0
slow2:
  br label %b3
b3:
  br i1 %bad, label %slow3, label %b4, !prof !0
slow3:
  br label %b4
b4:
  br i1 %bad, label %slow4, label %b5, !prof !0
slow4:
  br label %b5
b5:
  br i1 %bad, label %slow5, label %b6, !prof !0
slow5:
  br label %b6
b6:
  br i1 %bad, label %slow6, label %b7, !prof !0
slow6:
  br label %b7
b7:
  br i1 %bad, label %slow7, label %b8, !prof !0
slow7:
  br label %b8
b8:
  br i1 %bad, label %slow8, label %b9, !prof !0
slow8:
  br label %b9
b9:
  ret float %sum
}

; One stretch may load as much as eight checks. A sum that differs between lanes
; is held against the code generator too.
; CHECK-LABEL: @stretch(
; CHECK: %sum = fadd
; CHECK: asm sideeffect "", "v"(float %sum)
; CHECK-NEXT: br i1 %bad, label %slow,
define float @stretch(float %x, float %y, i1 %bad) #0 {
entry:
  br label %join
join:
  %a = phi float [ %x, %entry ]
  %b = phi float [ %y, %entry ]
  %c = phi float [ %y, %entry ]
  %d = phi float [ %y, %entry ]
  %e = phi float [ %y, %entry ]
  %f = phi float [ %y, %entry ]
  %g = phi float [ %y, %entry ]
  %h = phi float [ %y, %entry ]
  %sum = fadd float %a, %b
  br i1 %bad, label %slow, label %last, !prof !0
slow:
  br label %last
last:
  ret float %sum
}

attributes #0 = { "omptarget-asan" }

!0 = !{!"branch_weights", i32 1, i32 1048575}
