include_HEADERS = gmon/gmon-multi.h

libreporter_a_SOURCES += \
  gmon/classic.h \
  gmon/classic_read.c \
  gmon/classic_write.c \
  gmon/cursor.h \
  gmon/digest.h \
  gmon/format.h \
  gmon/layout.c \
  gmon/layout.h \
  gmon/life.h \
  gmon/read.c \
  gmon/read.h \
  gmon/settings.c \
  gmon/settings.h \
  gmon/write.c \
  gmon/write.h

runtime_sources += gmon/cpu.h gmon/settings.c
