! A five-point stencil on assumed-shape arrays, whose strides are only known at run time.
#include "Benchmark.fi"
program stencil
  implicit none
  real(8), allocatable :: old(:, :), new(:, :)
  integer :: n
  n = AT_RUN_TIME(512)
  allocate(old(0:n + 1, 0:n + 1), new(n, n))
  call random_number(old)
  call relax(old, new)
  new = new - old(0:n - 1, 1:n) - old(2:, 1:n) - old(1:n, 0:n - 1) - old(1:n, 2:)
  EXPECT(all(abs(new + 4 * old(1:n, 1:n)) < 1d-12))
contains
  subroutine relax(u, v)
    real(8) :: u(0:, 0:), v(:, :)
    integer :: i, j, rows, columns
    rows = size(v, 1)
    columns = size(v, 2)
    !$omp target teams distribute parallel do collapse(2) map(to: u) map(from: v)
    do j = 1, columns
      do i = 1, rows
        v(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j)
      end do
    end do
  end subroutine
end program
