! A module's function and a contained one, both inlined into a loop.
module physics
  implicit none
  private
  public :: energy
contains
  pure real function square (x)
    real, intent (in) :: x
    square = x * x + sin (x)
  end function

  real function energy (speeds, n)
    integer, intent (in) :: n
    real, intent (in) :: speeds (n)
    integer :: i
    energy = 0
    do i = 1, n
      energy = energy + kinetic (speeds (i))
    end do
  contains
    pure real function kinetic (v)
      real, intent (in) :: v
      kinetic = square (v) / 2
    end function
  end function
end module
