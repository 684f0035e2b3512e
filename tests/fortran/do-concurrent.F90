! LEVELS: -O2
! RUN: %build -fdo-concurrent-to-openmp=device
! RUN: %run
! RUN: %fails %run overflow 2>&1 | FileCheck %s

#include "Test.fi"

program concurrent
  use test
  implicit none
  integer :: i, last, squares(50)
  last = 50 + bug('overflow')
  do concurrent (i = 1:last)
    squares(i) = i * i
    ! CHECK: HINT: the access is to 'squares(51)'; the map covers 'squares(1:50)'.
    ! CHECK: SUMMARY: {{.*}}do-concurrent.F90:[[#@LINE-2]]:
  end do
  EXPECT(squares(50) == 2500)
end program
