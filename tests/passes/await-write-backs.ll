; RUN: %opt -mcpu=gfx942 -passes=asan-gpu-await-write-backs,asan-gpu-await-write-backs %s \
; RUN:   | llc -mcpu=gfx942 | FileCheck %s --implicit-check-not=buffer_wbl2
; RUN: %opt -mcpu=gfx90a -passes=asan-gpu-await-write-backs -S %s \
; RUN:   | grep -c 'call .*waitcnt' | grep -x 2
; RUN: %opt -mcpu=gfx1100 -passes=asan-gpu-await-write-backs -S %s | not grep waitcnt

; The repair is still needed.
; RUN: llc -mcpu=gfx942 < %s | FileCheck %s --check-prefix=STOCK
; STOCK-LABEL: store:
; STOCK: buffer_wbl2
; STOCK-NEXT: global_store

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: store:
; CHECK: buffer_wbl2 sc0 sc1
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK-NEXT: global_store_dword {{.*}} sc0 sc1
define void @store(ptr addrspace(1) %flag, i32 %value) {
  store atomic i32 %value, ptr addrspace(1) %flag release, align 4
  ret void
}

; CHECK-LABEL: update:
; CHECK: buffer_wbl2 sc1
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK-NEXT: global_atomic_add
; CHECK: buffer_inv sc1
; CHECK: buffer_wbl2 sc1
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK: global_atomic_cmpswap
; CHECK: buffer_inv sc1
define void @update(ptr addrspace(1) %flag, i32 %value) {
  atomicrmw add ptr addrspace(1) %flag, i32 %value syncscope("agent") seq_cst
  cmpxchg ptr addrspace(1) %flag, i32 0, i32 1 syncscope("agent") acq_rel monotonic
  ret void
}

; CHECK-LABEL: fence:
; CHECK: buffer_wbl2 sc0 sc1
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK-NEXT: buffer_inv sc0 sc1
define void @fence() {
  fence seq_cst
  ret void
}

define void @no_write_back(ptr addrspace(3) %lds, ptr addrspace(1) %flag) {
  fence syncscope("workgroup") release
  store atomic i32 1, ptr addrspace(3) %lds release, align 4
  load atomic i32, ptr addrspace(1) %flag seq_cst, align 4
  ret void
}
