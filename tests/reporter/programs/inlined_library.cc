// Much of the standard library, inlined into a few functions.
#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

namespace shop
{
namespace
{
struct basket
{
  std::vector<long> prices;

  __attribute__ ((always_inline)) long
  total () const
  {
    return std::accumulate (prices.begin (), prices.end (), 0L);
  }
};
}

static inline __attribute__ ((always_inline)) long
with_tax (long price)
{
  return price + price / 7;
}

long
checkout (const std::vector<long> &prices)
{
  basket sorted{ prices };
  std::sort (sorted.prices.begin (), sorted.prices.end (),
             [] (long a, long b) { return a % 97 > b % 97; });
  std::stable_sort (sorted.prices.begin (), sorted.prices.end (),
                    [] (long a, long b) { return a % 89 < b % 89; });
  return with_tax (sorted.total ());
}

std::map<std::string, long>
tally (const std::vector<std::string> &names)
{
  std::map<std::string, long> counts;
  for (const std::string &name : names)
    counts[name + "s"]++;
  return counts;
}
}
