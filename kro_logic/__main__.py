import gc
import sys


def run() -> None:
    # A run keeps most of what it allocates, so frequent collections only cost time.
    gc.set_threshold(200_000, 20, 100)
    try:  # around the imports too, which take most of a small run
        from kro_logic.cli.main import run_as_program

        run_as_program()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    run()
