"""The `halfplane` command."""

import argparse
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence

import uvicorn
from pydantic import ValidationError

from app.errors import refusal_from
from app.settings import ServerSettings


def read_settings(arguments: Sequence[str] | None) -> ServerSettings:
    parser = argparse.ArgumentParser("halfplane", description="Serve the Halfplane playground.")
    for name, field in ServerSettings.model_fields.items():
        action = "store_true" if field.annotation is bool else "store"
        parser.add_argument(
            f"--{name.replace('_', '-')}", action=action, default=argparse.SUPPRESS, help=field.description
        )
    try:
        return ServerSettings(**vars(parser.parse_args(arguments)))
    except ValidationError as error:
        parser.error(f"--{refusal_from(error.errors())}")


def main(arguments: Sequence[str] | None = None) -> None:
    settings = read_settings(arguments)
    try:
        socket.create_server((settings.host, settings.port)).close()
    except OSError as error:
        sys.exit(f"halfplane: cannot listen on port {settings.port}: {error.strerror}. Choose another with --port.")
    # Workers are new processes, and read their settings from the environment.
    os.environ |= {f"HALFPLANE_{name.upper()}": str(value) for name, value in settings if value is not None}
    if not settings.no_browser:
        threading.Timer(1.5, webbrowser.open, [f"http://{settings.host}:{settings.port}/"]).start()
    uvicorn.run(
        "app.main:create_app",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        access_log=False,
        timeout_graceful_shutdown=2,
    )
