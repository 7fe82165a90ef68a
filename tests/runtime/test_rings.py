"""No sample ends a wait for io_uring."""
import pytest

from support.machine import native_only

pytestmark = native_only("there is no io_uring")
CANNOT_TRY = 77


def early_ends(lab, way):
    lab.cc("ring_waits.c -ldl -o ring_waits")
    child = lab.record(f"./ring_waits {way}", status=None)
    if child.returncode == CANNOT_TRY:
        pytest.skip("io_uring or liburing is missing")
    assert child.returncode == 0, child.stderr
    return int(child.stdout)


@pytest.mark.parametrize("way", ["syscall", "masked", "library"])
def test_a_wait_through_a_library_lasts_and_is_sampled(lab, way):
    assert early_ends(lab, way) == 0
    profile = lab.profile()
    assert profile["submit_and_wait"]["total_seconds"] > 0.02
    assert "syscall" in profile or "io_uring_enter" in profile


def test_the_timer_is_given_up_after_the_first_wait_that_no_wrapper_sees(lab):
    assert early_ends(lab, "inline") <= 1
    assert lab.profile().data["quality"]["unsampled_seconds"] > 0.02
