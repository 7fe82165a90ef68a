runtime_sources += \
  libmcount/objects/dynamic.c \
  libmcount/objects/dynamic.h \
  libmcount/objects/extents.c \
  libmcount/objects/extents.h \
  libmcount/objects/identity.c \
  libmcount/objects/identity.h \
  libmcount/objects/objects.c \
  libmcount/objects/objects.h \
  libmcount/objects/unwinder.c \
  libmcount/objects/unwinder.h
