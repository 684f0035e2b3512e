! Reduces over the allocatable components of a derived type, one of them through an index.
#include "Benchmark.fi"
program energy
  implicit none
  type gas
    real(8), allocatable :: mass(:), velocity(:, :)
    integer, allocatable :: species(:)
  end type
  type(gas) :: atoms
  real(8) :: total
  integer :: i, n
  n = AT_RUN_TIME(2**18)
  allocate(atoms%mass(4), atoms%velocity(3, n), atoms%species(n))
  atoms%mass = [1, 2, 3, 4]
  atoms%velocity = 0.5d0
  atoms%species = [(mod(i, 4) + 1, i = 1, n)]
  total = 0
  !$omp target teams distribute parallel do reduction(+: total) &
  !$omp   map(to: atoms%mass, atoms%velocity, atoms%species)
  do i = 1, n
    total = total + atoms%mass(atoms%species(i)) * &
      (atoms%velocity(1, i)**2 + atoms%velocity(2, i)**2 + atoms%velocity(3, i)**2)
  end do
  EXPECT(total == 1.875d0 * n)
end program
