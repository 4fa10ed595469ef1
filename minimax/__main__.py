"""``python -m minimax`` is the ``minimax`` command."""

from minimax.cli import main

if __name__ == "__main__":
    main()
