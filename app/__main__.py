"""Where the `halfplane` command begins."""

import gc


def main() -> None:
    # What is imported lives for ever, and searching it for garbage would be a tenth of the time.
    gc.disable()
    from app import cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
