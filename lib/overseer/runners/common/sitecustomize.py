"""Python runs this at its start, from PYTHONPATH. It loads the runners' listeners."""
import importlib
import importlib.machinery
import os
import sys

import countersign_run as run

LIBRARY = os.path.dirname(os.path.dirname(os.path.realpath(os.__file__))) + os.sep


def moved(path):
    """The same path in this checkout, if it is in another checkout of the project."""
    real = os.path.realpath(path) + os.sep
    is_installed = "site-packages" in real or real.startswith(LIBRARY)
    if is_installed or real.startswith(run.ROOT + os.sep):
        return None
    for root in run.ELSEWHERE:
        if real.startswith(root + os.sep):
            return os.path.normpath(run.ROOT + real[len(root):])


class Redirect:
    """An editable install names one checkout by its full path. This imports ours in its place."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        spec = run.find_spec_after(cls, name, path, target)
        origin = spec and spec.has_location and moved(spec.origin)
        if not origin:
            return spec
        if not os.path.exists(origin):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        from importlib.util import spec_from_file_location
        return spec_from_file_location(name, origin)


if run.ELSEWHERE:
    sys.path[:] = [entry and moved(entry) or entry for entry in sys.path]
    sys.meta_path.insert(0, Redirect)

if run.is_collecting():
    for listener in run.STARTUP:
        importlib.import_module(listener)

# This module hides any other of its name, which must still run.
rest = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", rest)
if hidden:
    from importlib.util import module_from_spec
    hidden.loader.exec_module(module_from_spec(hidden))
