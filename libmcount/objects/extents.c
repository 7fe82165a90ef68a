#include "libmcount/objects/extents.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/lock.h"
#include "libmcount/store/store.h"

static void
add_image (const struct object *object)
{
  /* The kernel maps the whole file, which ends with the section headers.  */
  const ElfW (Ehdr) *header = object->header;
  size_t size
      = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
  if (size < sizeof *header || !is_readable ((uintptr_t)header + size - 8))
    return;
  struct gmon_image *image = store_add (sizeof *image + size);
  if (!image)
    return;
  image->object = object->ref;
  image->size = size;
  memcpy (image + 1, header, size);
  store_publish (&image->record, GMON_IMAGE);
}

void
record_extent (struct tables *tables, struct object *object, uintptr_t address)
{
  static const struct entry_kind kind
      = { GMON_EXTENTS, 0, sizeof (struct gmon_extent), GMON_EXTENTS };
  uintptr_t start, end;
  if (!object || !object->ref || !object_pin (object))
    return;
  if (object->facts.flags & GMON_OBJECT_VDSO
      && !EXCHANGE (object->has_image, true))
    add_image (object);
  if (unwind_extent (&object->tables, address, &start, &end))
    {
      struct gmon_extent extent = { start, end - start, object->ref };
      if (!tables_find (tables, kind.tag, &extent))
        tables_add (tables, &kind, &extent);
    }
  object_unpin (object);
}
