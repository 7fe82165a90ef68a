"""A process learns its rank and its job from what its launcher puts into the environment."""
import shutil

import pytest

from support.machine import needs_plain_exec

pytestmark = needs_plain_exec

BATCH = {"SLURM_JOB_ID": 71, "SLURM_PROCID": 0}


def rank(lab, environment, command="true"):
    lab.record(command, env=environment | {"GMON_OUT": "out"})
    ranks = [process["rank"] for process in lab.profile(lab.profiles("out*")).data["processes"]]
    assert len(ranks) == 1
    return ranks[0]


@pytest.mark.parametrize("variable", [
    "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID", "MV2_COMM_WORLD_RANK", "PALS_RANKID",
    "ALPS_APP_PE", "JSM_NAMESPACE_RANK", "MP_CHILD", "FLUX_TASK_RANK", "SLURM_PROCID"])
def test_each_launchers_variable_gives_the_rank_even_inside_a_batch_script(lab, variable):
    assert rank(lab, BATCH | {variable: 3}) == 3


@pytest.mark.parametrize("environment, expected", [
    (BATCH, None), (BATCH | {"SLURM_STEP_ID": 0}, 0), (BATCH | {"PMI_RANK": 0}, 0),
    # The step of salloc's interactive shell.
    (BATCH | {"SLURM_STEP_ID": 4294967290}, None),
    ({"PMI_RANK": ""}, None), ({"PMI_RANK": "1x"}, None), ({"PMI_RANK": "9" * 30}, None)])
def test_only_a_task_of_a_step_has_a_rank(lab, environment, expected):
    assert rank(lab, environment) == expected


@pytest.mark.parametrize("helper", ["mpirun", "orted", "hydra_pmi_proxy"])
def test_a_launcher_that_slurm_started_is_no_rank(lab, helper):
    shutil.copy(shutil.which("true"), lab / helper)
    assert rank(lab, BATCH | {"SLURM_STEP_ID": 0, "SLURM_PROCID": 1}, f"./{helper}") is None


def test_the_ranks_of_one_step_are_one_run_and_the_next_step_is_another(lab):
    for step, tasks in (0, 3), (1, 2):
        for task in range(tasks):
            lab.record("true", env=BATCH | {"GMON_OUT": "prof/", "SLURM_STEP_ID": step, "SLURM_PROCID": task})
    assert sorted(process["rank"] for process in lab.profile("prof").data["processes"]) == [0, 1]
    assert len(lab.profiles("prof/gmon.out*")) == 5
