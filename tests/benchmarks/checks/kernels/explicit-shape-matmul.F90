! A product of explicit-shape matrices, with an inner loop.
#include "Benchmark.fi"
subroutine multiply(a, b, c, n)
  implicit none
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, n), c(n, n), total
  !$omp target teams distribute parallel do collapse(2) private(total, k) map(to: a, b) map(from: c)
  do j = 1, n
    do i = 1, n
      total = 0
      do k = 1, n
        total = total + a(i, k) * b(k, j)
      end do
      c(i, j) = total
    end do
  end do
end subroutine

program product
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n
  n = AT_RUN_TIME(128)
  allocate(a(n, n), b(n, n), c(n, n))
  call random_number(a)
  call random_number(b)
  call multiply(a, b, c, n)
  EXPECT(all(abs(c - matmul(a, b)) < 1d-10))
end program
