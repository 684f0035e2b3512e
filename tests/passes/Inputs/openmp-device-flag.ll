!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
