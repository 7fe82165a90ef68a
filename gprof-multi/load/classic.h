/* Classic files: their records added up by address, and a profile made from
   those.  The profiled object is the profile's first.  */

#ifndef GPROF_MULTI_LOAD_CLASSIC_H
#define GPROF_MULTI_LOAD_CLASSIC_H

#include "gmon/classic.h"
#include "gprof-multi/load/inputs.h"
#include "gprof-multi/load/request.h"

struct histogram
{
  struct classic_range range;
  uint64_t *bins;
};

struct classic_file
{
  char *name;
  enum classic_layout layout;
  uint32_t version;
  uint64_t records[CLASSIC_TAGS];
};

struct classic_data
{
  struct classic_target target;
  struct object *object; /* The profiled one, which the profile owns.  */
  const struct nm_table *symbols; /* As in the request.  */
  bool is_for_compat; /* gprof reads such files, and its rules are wanted.  */
  VECTOR (struct classic_file) files;
  /* One for each range and rate; under --compat, for each range.  */
  VECTOR (struct histogram) histograms;
  VECTOR (struct classic_arc) arcs; /* In the order first met.  */
  VECTOR (struct classic_block) blocks;
};

/* The size of a bin in 2-byte units, as gprof reckons it.  */
double histogram_scale (const struct classic_range *range);

/* Read INPUTS into DATA, which is zeroed.  Unless --compat is to apply its
   own rules, add their functions, calls and time to PROFILE.  False after a
   message; free DATA either way.  */
bool classic_load (struct classic_data *data, struct profile *profile,
                   const struct inputs *inputs,
                   const struct load_request *request);
void classic_data_free (struct classic_data *data);

/* Tie the records of DATA to functions of PROFILE.  */
void classic_attribute (const struct classic_data *data,
                        struct profile *profile);

/* Whether the records that FILE holds can be of OBJECT.  False after a
   message; a doubt gets a warning.  */
bool classic_check_build (struct object *object, const char *file,
                          struct classic_reader reader);

/* Whether RANGE has as many bins as glibc gives it.  */
bool is_glibc_range (const struct classic_range *range);

/* Write DATA to PATH as one file; WRAPS is as in struct classic_writer.
   False after a message.  */
bool classic_sum (const struct classic_data *data, const char *path,
                  bool wraps);

/* Write DATA to OUT, which is for NAME.  False after a message.  */
bool classic_save (const struct classic_data *data, FILE *out,
                   const char *name, bool wraps);

#endif
