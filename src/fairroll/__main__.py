"""`python -m fairroll` is the `fairroll` command."""

from fairroll.cli.main import main

if __name__ == "__main__":
    main(prog_name="fairroll")
