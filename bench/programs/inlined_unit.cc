// One unit of a large program: containers, sorting and regular expressions,
// most of it inlined.
#include <algorithm>
#include <map>
#include <random>
#include <regex>
#include <string>
#include <vector>

extern "C" long
work (long rounds)
{
  std::mt19937 dice;
  std::regex pattern ("([1-4]+)(7|9)");
  std::map<std::string, long> counts;
  std::vector<long> values (2000);
  for (long round = 0; round < rounds; round++)
    {
      std::generate (values.begin (), values.end (), std::ref (dice));
      std::sort (values.begin (), values.end (),
                 [] (long a, long b) { return a % 1009 < b % 1009; });
      for (long value : values)
        counts[std::to_string (value % 500)]++;
      for (const auto &entry : counts)
        values[0] += std::regex_search (entry.first, pattern);
    }
  return values[0];
}
