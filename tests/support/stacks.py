"""Questions about the stacks of a folded report."""
import re


def share(stacks, pattern, among=".*"):
    """Of the sampled time in stacks that match AMONG, the part in those that match PATTERN."""
    lines = [(";".join(frames), weight) for frames, weight in stacks if frames != ["<unsampled>"]]
    lines = [(line, weight) for line, weight in lines if re.fullmatch(among, line)]
    assert lines, f"no stack matches {among}"
    matching = sum(weight for line, weight in lines if re.fullmatch(pattern, line))
    return matching / sum(weight for _, weight in lines)
