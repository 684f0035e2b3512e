! Streams through three allocatable arrays, whose bounds are in descriptors.
#include "Benchmark.fi"
program triad
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  integer :: i, n
  n = AT_RUN_TIME(2**20)
  allocate(a(n), b(n), c(n))
  call random_number(b)
  call random_number(c)
  !$omp target teams distribute parallel do map(from: a) map(to: b, c)
  do i = 1, n
    a(i) = b(i) + 3 * c(i)
  end do
  EXPECT(all(abs(a - b - 3 * c) < 1d-12))
end program
