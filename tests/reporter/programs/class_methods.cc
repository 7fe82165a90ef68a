// Functions whose DWARF leads through specifications and abstract origins.

extern volatile int sink;

namespace model
{
struct solver
{
  solver (int count);
  int step (int count);
  int total;
};

template <typename T>
__attribute__ ((noinline)) T
twice (T value)
{
  return value + sink;
}

inline __attribute__ ((always_inline)) void
touch (int value)
{
  sink = sink + value;
}

solver::solver (int count) : total (count) { touch (count); }

int
solver::step (int count)
{
  for (int i = 0; i < count; i++)
    touch (i);
  return twice (count) + (int)twice (1.0 * count);
}
}
