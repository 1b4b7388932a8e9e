"""tox gives its commands an environment of their own. This puts the listeners into it."""
import os

import countersign_run as run

LISTENERS = os.path.dirname(run.__file__)


def pass_listeners_on(_tox):
    import subprocess
    start = subprocess.Popen.__init__

    def start_with_listeners(self, *args, **named):
        env = named.get("env")
        if env is not None and LISTENERS not in env.get("PYTHONPATH", ""):
            paths = filter(None, [LISTENERS, env.get("PYTHONPATH")])
            named["env"] = dict(env, PYTHONPATH=os.pathsep.join(paths))
        start(self, *args, **named)

    subprocess.Popen.__init__ = start_with_listeners


run.when_imported("tox", pass_listeners_on)


def prefer_wheel(runner):
    """pip needs the network to install an sdist, tox's default. A wheel holds the same code."""
    runner.PythonRun.default_pkg_type = property(lambda _: "wheel")


if os.environ.get("COUNTERSIGN_OFFLINE"):
    run.when_imported("tox.tox_env.python.runner", prefer_wheel)
