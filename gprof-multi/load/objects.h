/* From the objects of a process to those of a profile.  An object is opened
   when a figure first falls into it, and once for all processes that used its
   build.  */

#ifndef GPROF_MULTI_LOAD_OBJECTS_H
#define GPROF_MULTI_LOAD_OBJECTS_H

#include "gprof-multi/load/request.h"
#include "gprof-multi/load/section.h"

struct object_table
{
  struct profile *profile;
  const struct load_request *request;
  const item_list *answers; /* From packs.  */
  bool trusts_answers;      /* They cover all that will be asked.  */

  /* The executable from the command line, if any.  */
  const char *given_path;
  struct object *given; /* NULL once the profile has taken it over.  */
  bool given_fits;
  char *other_path;       /* The first executable that it did not fit...  */
  const char *other_file; /* ...and the profile that names it.  */

  struct map by_path;  /* (Build, path) to object.  */
  struct map by_build; /* To the first object of a build.  */
  struct map by_mark; /* By path, and by whether it has a stamp or a digest. */
  struct map listed;  /* The objects whose names are GMON_NAME records...  */
  struct map names;   /* ...and a number for each of those names.  */

  /* The current section.  */
  struct section *section;
  uint32_t *of_link; /* For each of its objects; NO_INDEX until needed.  */
  struct map taken;  /* The objects that it has used.  */
};

/* ANSWERS outlives TABLE.  False after a message if the executable of INPUTS
   is unusable.  Free TABLE either way.  */
bool objects_start (struct object_table *table, struct profile *profile,
                    const struct inputs *inputs, const item_list *answers,
                    const struct load_request *request);
void objects_free (struct object_table *table);

/* Links belong to SECTION from now on.  */
void objects_enter (struct object_table *table, struct section *section);

/* False after a message if no section was of the given executable.  */
bool objects_check_executable (const struct object_table *table);

/* The profile's object for the section's object LINK, and in it the address
   that the process knew as *ADDRESS.  NO_INDEX if that lies in generated code
   that has no name.  */
uint32_t objects_translate (struct object_table *table, uint32_t link,
                            uint64_t *address);

#endif
