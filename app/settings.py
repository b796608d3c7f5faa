"""How the server is run. Each field is a flag, and a HALFPLANE_<NAME> variable."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


def _default_database() -> str:
    return f"sqlite:///{user_data_path('halfplane', appauthor=False) / 'halfplane.db'}"


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HALFPLANE_", env_ignore_empty=True)

    host: str = Field("127.0.0.1", description="the address to listen on")
    port: int = Field(8000, ge=0, le=65535, description="the port to listen on")
    workers: int = Field(1, ge=1, le=64, description="how many processes serve requests")
    database: str = Field(default_factory=_default_database, description="a sqlite:/// or postgresql:// URL")
    public_url: str | None = Field(None, description="the address at which a class reaches this server")
    lessons: Path | None = Field(None, description="a folder of lessons of your own")
    no_browser: bool = Field(False, description="do not open a browser")
