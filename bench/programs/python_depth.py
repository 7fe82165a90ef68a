"""python_depth.py DEPTH SCRIPT ARGUMENT...: run SCRIPT below so many distinct functions."""
import runpy
import sys
from typing import Any

depth = int(sys.argv[1])
del sys.argv[:2]
scope: dict[str, Any] = {"layer0": lambda: runpy.run_path(sys.argv[0])}
for level in range(1, depth + 1):
    exec(compile(f"def layer{level}():\n    layer{level - 1}()", f"layer{level}.py", "exec"), scope)
scope[f"layer{depth}"]()
