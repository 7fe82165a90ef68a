"""A program that uses the runtime's signals or an alternate stack notices nothing, and is still sampled."""
import pytest

from support.lab import RUNNER
from support.machine import native_only, needs_plain_exec


def check_scene(lab, program, scene):
    lab.cc(f"{program}.c -Wl,-z,now -o {program}")
    lab.run(RUNNER + [f"./{program}", scene])
    lab.record(f"./{program} {scene}", timeout=60)
    profile = lab.profile()
    assert 0.15 < profile["work"]["total_seconds"] < 0.5
    assert profile.data["quality"]["unsampled_seconds"] < 0.1


@pytest.mark.parametrize("scene", [
    "read_from_signalfd", "take_by_sigwait", "left_pending", "busy_handler", "handled_in_a_thread",
    "both_harmless_signals_handled", "every_candidate_handled", "last_candidate_keeps_its_default",
    "sent_by_a_descriptor", "pending_as_a_thread_starts", "pending_as_a_child_starts",
    "left_pending_among_others", "unblocked_by_a_jump",
    pytest.param("bus_error_during_sigaction", marks=native_only("the emulator takes SIGBUS for a fault"))])
def test_the_program_keeps_a_signal_that_could_take_samples(lab, scene):
    check_scene(lab, "own_signals", scene)


@needs_plain_exec
@pytest.mark.loader
def test_every_child_inherits_what_the_program_believes_it_blocks_and_ignores(lab):
    check_scene(lab, "own_signals", "every_way_to_start_a_child")


@pytest.mark.parametrize("scene", ["never_written", "set_through_syscall"])
def test_a_sample_never_writes_to_the_programs_alternate_stack(lab, scene):
    check_scene(lab, "handler_stacks", scene)


@pytest.mark.parametrize("scene", [
    "without_an_alternate_stack", "each_on_its_own_stack", "nested", "overflow", "frame_is_whole",
    pytest.param("disarmed", marks=native_only("SS_AUTODISARM is refused"))])
def test_a_handler_runs_on_the_stack_that_it_would_have_had(lab, scene):
    check_scene(lab, "handler_stacks", scene)
