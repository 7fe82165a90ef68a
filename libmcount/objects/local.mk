runtime_sources += \
  libmcount/objects/dynamic.c \
  libmcount/objects/dynamic.h \
  libmcount/objects/extents.c \
  libmcount/objects/extents.h \
  libmcount/objects/file.c \
  libmcount/objects/file.h \
  libmcount/objects/identity.c \
  libmcount/objects/identity.h \
  libmcount/objects/kept_builds.c \
  libmcount/objects/kept_builds.h \
  libmcount/objects/object.h \
  libmcount/objects/objects.c \
  libmcount/objects/objects.h \
  libmcount/objects/records.c \
  libmcount/objects/records.h \
  libmcount/objects/title.c \
  libmcount/objects/title.h \
  libmcount/objects/unwinder.c \
  libmcount/objects/unwinder.h
