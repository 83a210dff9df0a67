"""HTTP requests. urllib honours the proxy variables and the system's certificates."""

import ipaddress
import json
import os
import ssl
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, InvalidURL
from typing import Any, BinaryIO, TypeVar, cast
from urllib.error import HTTPError
from urllib.parse import urlsplit

from gpuimg._tools.jupyter.console import say
from gpuimg._tools.jupyter.errors import KernelError, NotFoundError, TransientError

T = TypeVar("T")

TOKEN_VARIABLE = "GPUIMG_KERNEL_TOKEN"
RETRY_DELAYS = (0.5, 1.0, 2.0, 4.0, 8.0)
_TIMEOUT = 30
_LARGEST_DOCUMENT = 4 << 20


class UnauthorizedError(KernelError):
    def __init__(self, url: str, challenge: str) -> None:
        super().__init__(
            f"{url} refused access. Set {TOKEN_VARIABLE} to a token or, for a registry, "
            "log in with `apptainer registry login`."
        )
        self.challenge = challenge


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_url(url: str) -> None:
    """The digest comes over the same connection as the image, so it must be a secure one."""
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0:
            raise ValueError("it names no server")
    except ValueError as error:
        raise KernelError(f"{url} is not a valid address: {error}.") from None
    if parts.username is not None:
        raise KernelError(f"Leave the password out of the address, and set {TOKEN_VARIABLE}.")
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(url)):
        raise KernelError(f"{url} is not secure. Use https://.")


class _SecureRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **keywords: Any) -> urllib.request.Request | None:
        request = super().redirect_request(*arguments, **keywords)
        if request is not None:
            check_url(request.full_url)
        return request


@contextmanager
def network_errors(url: str) -> Iterator[None]:
    """Sort failures into those that are worth another attempt and those that are not."""
    try:
        yield
    except HTTPError as error:
        error.close()
        if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise UnauthorizedError(url, error.headers.get("WWW-Authenticate", "")) from None
        if error.code == HTTPStatus.NOT_FOUND:
            raise NotFoundError(f"{url} does not exist.") from None
        is_busy = error.code in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
        kind = TransientError if is_busy or error.code >= 500 else KernelError
        raise kind(f"{url} answered {error.code} {error.reason}.") from None
    except (InvalidURL, UnicodeError):
        raise KernelError(f"{url!r} is not a valid address.") from None
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        if isinstance(reason, ssl.SSLCertVerificationError):
            raise KernelError(
                f"The certificate of {url} is not trusted: {reason.verify_message}. "
                "If your site has its own authority, set SSL_CERT_FILE to its certificate."
            ) from None
        raise TransientError(f"Cannot read {url}: {reason}.") from None


def retrying(attempt: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
    """Repeat after transient failures, for as long as the attempts get further."""
    delays, furthest = iter(RETRY_DELAYS), progress()
    while True:
        try:
            return attempt()
        except TransientError as error:
            if progress() > furthest:
                delays, furthest = iter(RETRY_DELAYS), progress()
            delay = next(delays, None)
            if delay is None:
                raise
            say(f"{error} Trying again in {delay:g} s.")
            time.sleep(delay)


class Client:
    """Sends one server's credentials, and never on to the target of a redirect."""

    def __init__(self, authorization: str | None) -> None:
        self.authorization = authorization

    def open(self, url: str, headers: dict[str, str]) -> HTTPResponse:
        check_url(url)
        request = urllib.request.Request(url, headers={"User-Agent": "gpuimg-kernel", **headers})
        if self.authorization:
            request.add_unredirected_header("Authorization", self.authorization)
        opener = urllib.request.build_opener(_SecureRedirects)
        with network_errors(url):
            return cast(HTTPResponse, opener.open(request, timeout=_TIMEOUT))

    def open_from(self, url: str, offset: int) -> tuple[BinaryIO, int]:
        """The body and the offset at which it starts: 0 if the server cannot resume."""
        response = self.open(url, {"Range": f"bytes={offset}-"} if offset else {})
        resumed = response.status == HTTPStatus.PARTIAL_CONTENT
        return cast(BinaryIO, response), offset if resumed else 0

    def read(self, url: str, accept: str = "*/*") -> tuple[bytes, HTTPResponse]:
        """A small document, and the closed response for its headers."""

        def attempt() -> tuple[bytes, HTTPResponse]:
            with self.open(url, {"Accept": accept}) as response, network_errors(url):
                body = response.read(_LARGEST_DOCUMENT + 1)
            if len(body) > _LARGEST_DOCUMENT:
                raise KernelError(f"{url} is larger than the limit of 4 MiB for a description.")
            if response.length:
                raise TransientError(f"The answer from {url} was cut short.")
            return body, response

        return retrying(attempt)


def token_from_environment() -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    return bearer(token, TOKEN_VARIABLE) if token else None


def bearer(token: object, origin: str) -> str:
    if not (isinstance(token, str) and token and token.isascii() and token.isprintable()):
        raise KernelError(f"{origin} does not give a valid token.")
    return f"Bearer {token}"


def json_object(data: bytes, origin: object) -> dict[str, Any]:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise KernelError(f"{origin} does not hold a JSON object.")
    return document
