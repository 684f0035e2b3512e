! The section stops one column before the loop does.
program bug
  implicit none
  real(8), allocatable :: u(:, :)
  integer :: i, j
  allocate(u(0:63, 8))
  !$omp target teams distribute parallel do collapse(2) map(from: u(:, 1:7))
  do j = 1, 8
    do i = 0, 63
      u(i, j) = i + j
    end do
  end do
end program
