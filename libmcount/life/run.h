#include "libmcount/state/run.h"
