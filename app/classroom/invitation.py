"""The address that students are given, and whether they can reach it."""

import io
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

import segno

from app.base.errors import Refusal
from app.classroom.codes import spelled
from app.settings import ServerSettings

_LONGEST_ADDRESS = 1000
_NOT_LISTENING = (
    "Only this computer can open this address, because the server listens on loopback only. "
    "Start it again with --host 0.0.0.0 and --public-url http://<this computer's address>:{port}."
)
_LOCAL_NAME = (
    "Only this computer can open this address. Start the server again with "
    "--public-url http://<this computer's address>:{port}, and the class will carry on."
)
_NEEDS_A_PROXY = (
    "The server listens on loopback only. Unless a proxy on this computer serves this address, "
    "nobody else can open it: start the server again with --host 0.0.0.0."
)


@dataclass(frozen=True)
class Invitation:
    code: str
    door: str  # Where a code is typed.
    warning: str | None

    @property
    def url(self) -> str:
        return f"{self.door}/{self.code}"

    def qr_code(self) -> bytes:
        """Black on white in either theme, since many phones cannot read it the other way round."""
        picture = io.BytesIO()
        segno.make_qr(self.url, error="m").save(picture, kind="svg", light="white", border=3, omitsize=True)
        return picture.getvalue()


def invitation_to(code: str, settings: ServerSettings, origin: str) -> Invitation:
    """`origin` is the scheme, host and port that the request came to."""
    base = settings.public_url or origin
    if len(base) > _LONGEST_ADDRESS:
        raise Refusal("Host", "The server's address is too long for a QR code.")
    return Invitation(spelled(code), f"{base}/join", reach_warning(base, origin, settings))


def reach_warning(base: str, origin: str, settings: ServerSettings) -> str | None:
    host, asked = urlsplit(base), urlsplit(origin)
    is_shut = _is_loopback(settings.host)
    if _is_loopback(host.hostname or "") or host.hostname in ("0.0.0.0", "::"):
        return (_NOT_LISTENING if is_shut else _LOCAL_NAME).format(port=asked.port or settings.port)
    # A request that came by another name than loopback's shows that there is a proxy.
    return _NEEDS_A_PROXY if is_shut and _is_loopback(asked.hostname or "") else None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"
