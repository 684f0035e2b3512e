module solver
  use iso_c_binding
  implicit none
contains
  subroutine fill(values, mapped, count) bind(c)
    integer(c_int), value :: mapped, count
    integer(c_int) :: values(mapped)
    integer :: i
    !$omp target teams distribute parallel do map(from: values)
    do i = 1, count
      values(i) = i
    end do
    print *, 'sum', sum(values)
  end subroutine
end module
