#include "libmcount/objects/extents.h"

#include "libmcount/base/lock.h"
#include "libmcount/store/samples.h"

static void
add_image (const struct object *object)
{
  /* The kernel maps the whole file, which ends with the section headers.  */
  const ElfW (Ehdr) *header = object->header;
  size_t size
      = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
  if (size < sizeof *header || !is_readable ((uintptr_t)header + size - 8))
    return;
  struct gmon_image image = { .object = object->ref, .size = size };
  store_put (&own_store, GMON_IMAGE, &image, sizeof image, header, size);
}

void
record_extent (struct writer *writer, struct object *object, uintptr_t address)
{
  uintptr_t start, end;
  if (!object || !object->ref || !object_pin (object))
    return;
  if (object->facts.flags & GMON_OBJECT_VDSO
      && !EXCHANGE (object->has_image, true))
    add_image (object);
  if (unwind_extent (&object->tables, address, &start, &end))
    intern_extent (writer,
                   (struct gmon_extent){ start, end - start, object->ref });
  object_unpin (object);
}
