program main
  use solver
  implicit none
  interface
    subroutine scale(values, count) bind(c)
      import c_int
      integer(c_int) :: values(*)
      integer(c_int), value :: count
    end subroutine
  end interface
  integer(c_int) :: values(8)
  values = 0
  call scale(values, 8)
  call fill(values, 8, 8 + command_argument_count())
end program
