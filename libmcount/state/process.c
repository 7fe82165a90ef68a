#include "libmcount/state/process.h"

struct gmon_process no_process_record;
struct gmon_process *process_record = &no_process_record;
unsigned process_generation;
