#include "libmcount/sample/credit.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/lock.h"

#include <sys/mman.h>

static const struct
{
  int64_t price;
  int64_t most_debt;
} terms[] = { [LIFE_OF_THREAD] = { MILLISECOND, 256 * MILLISECOND },
              [LIFE_OF_CHILD] = { MILLISECOND / 2, 64 * MILLISECOND } };

static int64_t debt_of_threads;
static int64_t *debts[]
    = { [LIFE_OF_THREAD] = &debt_of_threads, [LIFE_OF_CHILD] = NULL };

bool
credit_spend (enum life life)
{
  int64_t *debt = LOAD (debts[life]);
  if (!debt || ATOMIC_ADD (*debt, terms[life].price) <= terms[life].most_debt)
    return true;
  ATOMIC_ADD (*debt, -terms[life].price);
  return false;
}

void
credit_earn (enum life life, int64_t ns)
{
  int64_t *debt = LOAD (debts[life]);
  if (debt)
    ATOMIC_ADD (*debt, -lesser (ns, LOAD (*debt)));
}

/* Two threads may both do this, which only wastes a page.  */
void
credit_share_with_children (void)
{
  if (LOAD (debts[LIFE_OF_CHILD]))
    return;
  long page = SYSCALL (mmap, 0, sizeof (int64_t), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page > 0)
    STORE (debts[LIFE_OF_CHILD], (int64_t *)page);
}
