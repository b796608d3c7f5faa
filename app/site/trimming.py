"""What a site leaves out of its libraries, because the application never imports it."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

_STANDARD = """
    __hello__.py __phello__/* _pydatetime.py _pyio.py _pyrepl/* antigravity.py bdb.py cProfile.py cmd.py compileall.py
    doctest.py filecmp.py fileinput.py ftplib.py imaplib.py mailbox.py modulefinder.py optparse.py pdb.py
    pickletools.py plistlib.py poplib.py profile.py pstats.py pyclbr.py pydoc.py shelve.py smtplib.py socketserver.py
    tabnanny.py tarfile.py this.py trace.py unittest/* wave.py wsgiref/* xml/dom/* xmlrpc/* zipapp.py
    http/server.py http/cookiejar.py logging/config.py logging/handlers.py asyncio/windows_* asyncio/proactor_*
    multiprocessing/managers.py multiprocessing/pool.py
"""
_LIBRARIES = """
    bin/* share/* */.* */tests/* */testing/* *.pyi *.typed *.c *.h *.a *.pxd *.pyx *.md *-linux-gnu.so
    *.dist-info/* */LICENSE* */port.yaml _yaml/* multipart/*
    alembic/templates/* charset_normalizer/*.so charset_normalizer/cli/* idna/* mako/ext/*
    numpy/_core/*_tests.* numpy/_core/_simd.* numpy/_core/include/* numpy/_core/lib/* numpy/_pyinstaller/*
    numpy/core/* numpy/ctypeslib/* numpy/f2py/* numpy/fft/* numpy/linalg/lapack_lite.* numpy/random/_examples/*
    pydantic/v1/* pydantic/mypy.py pydantic/experimental/*
    sqlalchemy/ext/[abdhimos]* sqlalchemy/orm/* numpy/lib/recfunctions.py anyio/_backends/_trio.py contourpy/util/*
    sqlalchemy/dialects/mssql/* sqlalchemy/dialects/mysql/* sqlalchemy/dialects/oracle/*
"""
# The API's reference is for programs, which need a server.
_APPLICATION = "*/__pycache__/* __pycache__/* static/vendor/swagger-ui.*"

STANDARD, LIBRARIES, APPLICATION = _STANDARD.split(), _LIBRARIES.split(), _APPLICATION.split()


def is_left_out(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
