"""The `made` fixture: an application, a library and a made-up profile of them, still to be filled."""
import functools
import shutil

import pytest

from support.gmon_writer import Writer
from support.lab import Lab


class MadeUp(Writer):
    def __init__(self, lab):
        super().__init__()
        self.lab = lab

    def begin(self, libcalls=False, **fields):
        """Start a process in which APP and LIB are loaded."""
        self.process(**fields)
        self.app = self.object(self.lab / "app", executable=True)
        self.lib = self.object(self.lab / "libwork.so", libcalls=libcalls)
        return self.app, self.lib

    def write(self, name="gmon.out", **options):
        """Save the profile and start on another.  Return the name."""
        self.save(self.lab / name, **options)
        super().__init__()
        return name

    def profile(self, arguments=""):
        return self.lab.profile(f"{arguments} {self.write()}")


@functools.cache
def built(folder):
    folder.mkdir()
    lab = Lab(folder)
    lab.library("libwork.so", "-O0 made_up_library.c")
    lab.cc("-O0 made_up_app.c -lwork -o app")
    return folder


@pytest.fixture
def made(lab, tmp_path_factory):
    shutil.copytree(built(tmp_path_factory.getbasetemp() / "made-up"), lab.folder, dirs_exist_ok=True)
    return MadeUp(lab)
