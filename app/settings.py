"""How the server is run. Each field is a flag, and a HALFPLANE_<NAME> variable."""

import math
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

_MOST_WORKERS = 64
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_PUBLIC_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*", re.ASCII | re.IGNORECASE)


def _default_database() -> str:
    return f"sqlite:///{user_data_path('halfplane', appauthor=False) / 'halfplane.db'}"


def _cores() -> int:
    """A container sees all of its host's cores, whatever share of them it has been given."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HALFPLANE_", env_ignore_empty=True)

    host: str = Field("127.0.0.1", min_length=1, description="the address to listen on; 0.0.0.0 lets other machines in")
    port: int = Field(8000, ge=0, le=65535, description="the port to listen on; 0 takes any free one")
    workers: int = Field(1, ge=1, le=_MOST_WORKERS, description="how many processes serve requests; auto is one a core")
    database: str = Field(default_factory=_default_database, description="a sqlite:/// or postgresql:// URL")
    max_storage_mb: int = Field(10_000, ge=1, le=10**12, description="refuse new work once this much is stored")
    auto_prune: float | None = Field(
        None,
        ge=0,
        le=100_000,
        description="when storage is 80 percent full, delete runs and classes that have not changed for this long",
    )
    public_url: str | None = Field(None, description="the address at which a class reaches this server")
    lessons: Path | None = Field(None, description="a folder of lessons of your own")
    no_browser: bool = Field(False, description="do not open a browser")

    @field_validator("workers", mode="before")
    @classmethod
    def _one_a_core(cls, value: object) -> object:
        return min(_cores(), _MOST_WORKERS) if value == "auto" else value

    @field_validator("public_url")
    @classmethod
    def _an_address(cls, value: str | None) -> str | None:
        if value is not None and not _PUBLIC_URL.fullmatch(value.rstrip("/")):
            raise ValueError("Give an address such as http://192.168.1.20:8000 or https://example.edu/halfplane")
        return value and value.rstrip("/")

    @field_validator("lessons")
    @classmethod
    def _a_folder(cls, value: Path | None) -> Path | None:
        if value is not None and not os.path.isdir(value.expanduser()):  # noqa: PTH112 (Path.is_dir may raise)
            raise ValueError(f"There is no folder {value}")
        return value and value.expanduser().resolve()

    @property
    def prefix(self) -> str:
        """The path that every address starts with: empty, or such as /halfplane."""
        return urlsplit(self.public_url or "").path
