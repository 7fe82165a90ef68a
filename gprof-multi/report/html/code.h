/* The source lines and the instructions that go into the page: only those of
   functions that have time.  listing.js has their types.  */

#ifndef GPROF_MULTI_HTML_CODE_H
#define GPROF_MULTI_HTML_CODE_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/json.h"
#include "gprof-multi/support/sort.h"

struct page_file
{
  uint32_t object;           /* One that was built from it.  */
  struct source_place place; /* Any in the file.  */
  index_list lines;          /* Those to embed, in no order.  */
};

/* The source files that the page names.  A zeroed list is empty.  */
struct page_files
{
  VECTOR (struct page_file) list;
  struct map index;
};

/* The number of the file of PLACE, which lies in the code of OBJECT.  */
uint32_t page_file (struct page_files *files, uint32_t object,
                    struct source_place place);

/* Write the member "code", and free FILES.  Sources that have moved are sought
   in FOLDERS.  If OMITS_TEXT, the page gets the files' paths alone.  */
void put_code (struct json *json, const struct profile *profile,
               struct page_files *files, const string_list *folders,
               bool omits_text);

#endif
