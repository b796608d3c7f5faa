"""Compiled templates are kept between starts, as Python keeps its modules. Compiling takes most of a first page."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache


class CompiledTemplates(FileSystemBytecodeCache):
    """Jinja compares each with its source. `made_by` is the file of Jinja's options, which also shape the code."""

    def __init__(self, templates: Path, made_by: Path) -> None:
        super().__init__(str(templates / "__pycache__"), f"%s.{sys.implementation.cache_tag}.jinja")
        self._options = hashlib.sha256(jinja2.__version__.encode() + made_by.read_bytes()).hexdigest()

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return name.replace("/", ".")

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._options + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):  # It is another user's, or a crash cut it short.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # An installation that cannot be written to compiles at each start.
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)
