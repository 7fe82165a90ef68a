libreporter_a_SOURCES += \
  gprof-multi/attach/attach.c \
  gprof-multi/attach/attach.h \
  gprof-multi/attach/ctl.c \
  gprof-multi/attach/ctl.h \
  gprof-multi/attach/interrupts.c \
  gprof-multi/attach/interrupts.h \
  gprof-multi/attach/recorder.h \
  gprof-multi/attach/setting_options.c \
  gprof-multi/attach/setting_options.h \
  gprof-multi/attach/switches.c \
  gprof-multi/attach/switches.h

if RUNTIME
libreporter_a_SOURCES += \
  gprof-multi/attach/aarch64/system_call.h \
  gprof-multi/attach/binaries.c \
  gprof-multi/attach/binaries.h \
  gprof-multi/attach/classic.c \
  gprof-multi/attach/classic.h \
  gprof-multi/attach/clocks.c \
  gprof-multi/attach/clocks.h \
  gprof-multi/attach/events.c \
  gprof-multi/attach/events.h \
  gprof-multi/attach/generated.c \
  gprof-multi/attach/generated.h \
  gprof-multi/attach/precautions.c \
  gprof-multi/attach/precautions.h \
  gprof-multi/attach/procfs.c \
  gprof-multi/attach/procfs.h \
  gprof-multi/attach/recorder.c \
  gprof-multi/attach/refusals.c \
  gprof-multi/attach/refusals.h \
  gprof-multi/attach/remote_image.c \
  gprof-multi/attach/remote_image.h \
  gprof-multi/attach/roster.c \
  gprof-multi/attach/roster.h \
  gprof-multi/attach/space.c \
  gprof-multi/attach/space.h \
  gprof-multi/attach/target.c \
  gprof-multi/attach/target.h \
  gprof-multi/attach/tracker.c \
  gprof-multi/attach/tracker.h \
  gprof-multi/attach/waits.c \
  gprof-multi/attach/waits.h \
  gprof-multi/attach/x86_64/system_call.h

# The recorder writes its profiles through the runtime's store.
libreporter_a_SOURCES += \
  $(jit_sources) \
  libmcount/base/lock.c \
  libmcount/base/pages.c \
  libmcount/base/startup.c \
  libmcount/base/text.c \
  libmcount/store/classic_runtime.c \
  libmcount/store/creation.c \
  libmcount/store/draft.c \
  libmcount/store/file.c \
  libmcount/store/kernel_names.c \
  libmcount/store/names.c \
  libmcount/store/naming.c \
  libmcount/store/notes.c \
  libmcount/store/samples.c \
  libmcount/store/snapshot.c \
  libmcount/store/store.c \
  libmcount/store/switch.c \
  libmcount/store/timeline.c \
  libmcount/store/writer.c
else
libreporter_a_SOURCES += gprof-multi/attach/unported.c
endif
