"""Git repositories for tests, in the working folder."""

import os
import subprocess


def git(*words, folder="."):
    # A hook that runs the tests has GIT_DIR set to the project's own repository.
    own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings = ("user.name=test", "user.email=test@example.com", "commit.gpgsign=false")
    options = [w for setting in (*settings, "protocol.file.allow=always") for w in ("-c", setting)]
    subprocess.run(["git", *options, *words], cwd=folder, env=own, check=True)


def commit(folder="."):
    git("add", "-A", folder=folder)
    git("commit", "-qm", "change", folder=folder)
