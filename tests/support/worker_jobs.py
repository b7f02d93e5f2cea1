"""Jobs for the language server's workers, which import them by name."""

import os
import time


def process_id(session):
    return os.getpid()


def hang(session):
    time.sleep(600)


def crash(session):
    os._exit(1)
