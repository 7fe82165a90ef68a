/* From addresses in a process to the functions of a profile.  */

#ifndef GPROF_MULTI_LOAD_PLACES_H
#define GPROF_MULTI_LOAD_PLACES_H

#include "gprof-multi/load/objects.h"

struct places
{
  struct profile *profile;
  const struct load_request *request;

  struct object_table objects;
  struct map by_name; /* (Object, symbol) to index in object_functions.  */
  uint32_t pseudo[PSEUDO_ROWS];

  /* The current section.  */
  struct section *section;
  struct rank_part *part; /* Takes its time and calls too, or is NULL.  */
  /* (Object, start) of an IFUNC that it called, and of the code that was
     chosen, to an index in its GMON_IFUNC_ARCS.  */
  struct map ifuncs;
};

struct place
{
  uint32_t object;
  uint64_t address;
  struct code_function code; /* The function around ADDRESS...  */
  bool is_covered; /* ...or if none is known, a nameless one that starts there.
                    */
  bool is_resolver; /* ADDRESS chooses the code of the IFUNC in CODE.  */
};

/* As objects_start.  Free PLACES either way.  */
bool places_start (struct places *places, struct profile *profile,
                   const struct inputs *inputs, const item_list *answers,
                   const struct load_request *request);
void places_free (struct places *places);

/* Addresses belong to SECTION from now on.  */
void places_enter (struct places *places, struct section *section);

/* From now on, code that one IFUNC alone chose goes by that IFUNC's name.  */
void places_adopt_ifuncs (struct places *places);

/* ADDRESS in the section's object LINK.  With a LINK of 0, it is an enum
   gmon_pseudo_address or in unknown code.  */
struct place place_at (struct places *places, uint32_t link, uint64_t address);

/* The same for the call that returns to ADDRESS.  */
struct place place_before (struct places *places, uint32_t link,
                           uint64_t address);

/* Move PLACE to the global function NAME of OBJECT, if there is one.  */
bool place_by_name (struct places *places, uint32_t object, const char *name,
                    struct place *place);

/* These add a function to the profile if it is new.  */
uint32_t place_function (struct places *places, const struct place *place);
uint32_t pseudo_function (struct places *places, enum pseudo_row row);

/* Count CALLS of the function CALLEE from the instruction at CALLER.  */
void place_count (struct places *places, const struct place *caller,
                  uint32_t callee, uint64_t calls, enum counting counting);

/* The same for a copy of CALLEE that was inlined around HOOK.  */
void place_count_inlined (struct places *places, const struct place *hook,
                          uint32_t callee, uint64_t calls);

#endif
