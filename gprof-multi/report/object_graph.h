/* The graph of objects, as text and as a member of the JSON report.  */

#ifndef GPROF_MULTI_REPORT_OBJECT_GRAPH_H
#define GPROF_MULTI_REPORT_OBJECT_GRAPH_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/json.h"

void print_object_graph (FILE *out, const struct profile *profile);
void put_object_graph (struct json *json, const char *key,
                       const struct profile *profile);

#endif
