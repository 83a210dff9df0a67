"""Reading images from an OCI registry, where Apptainer stores each as a single layer."""

import base64
import hashlib
import os
import re
from functools import partial
from http.client import HTTPResponse
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import parse_http_list

from gpuimg._tools.jupyter import web
from gpuimg._tools.jupyter.errors import KernelError, NotFoundError
from gpuimg._tools.jupyter.files import parse_digest
from gpuimg._tools.jupyter.offer import Offer
from gpuimg._tools.jupyter.tags import Tag, tags_among

_MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json"
# Early versions of Singularity wrote the second.
_LAYER_TYPES = ("application/vnd.sylabs.sif.layer.v1.sif", "appliciation/vnd.sylabs.sif.layer.tar")
_ADDRESS = re.compile(
    r"oras://(?P<host>[^/\s]+)/(?P<name>[a-z0-9]+(?:[._/-]+[a-z0-9]+)*)/?"
    r"(?::(?P<tag>\w[\w.-]{0,127})|@(?P<digest>sha256:[0-9a-f]{64}))?",
    re.ASCII,
)
_MOST_PAGES = 200
_LOGIN_FILES = (
    ".apptainer/docker-config.json",
    ".singularity/docker-config.json",
    ".docker/config.json",
)


class Registry:
    """`oras://host/name`, optionally narrowed to one image by `:tag` or `@sha256:…`."""

    def __init__(self, address: str) -> None:
        match = _ADDRESS.fullmatch(address)
        if match is None or ".." in match["name"]:
            raise KernelError(
                f"{address!r} is not a registry address. "
                "Write oras://HOST/NAME, with NAME in lower case."
            )
        host, name = match["host"], match["name"]
        web.check_url(f"https://{host}")
        self.reference: str | None = match["tag"] or match["digest"]
        self.repository = f"oras://{host}/{name}"
        self.is_plain_http = web.is_loopback(self.repository)
        self._api = f"{'http' if self.is_plain_http else 'https'}://{host}/v2/{name}"
        self._client = _RegistryClient(host)

    def tags(self) -> list[Tag]:
        names: list[str] = []
        seen: set[str] = set()
        url = f"{self._api}/tags/list"
        while url not in seen:
            seen.add(url)
            if len(seen) > _MOST_PAGES:
                raise KernelError(f"{self.repository} lists over {_MOST_PAGES} pages of tags.")
            body, response = self._client.read(url)
            page = web.json_object(body, url).get("tags")
            names += map(str, page if isinstance(page, list) else [])
            link = re.match(r'<([^>]+)>;\s*rel="?next', response.headers.get("Link", ""))
            if link and urljoin(url, link[1]).startswith(f"{self._api}/"):
                url = urljoin(url, link[1])
        return list(tags_among(names))

    def offer(self, tag: Tag, digest: str | None) -> Offer:
        try:
            return self.offer_at(str(tag))
        except NotFoundError:
            return self.offer_at(f"v{tag}")

    def offer_at(self, reference: str) -> Offer:
        location = f"{self.repository}{'@' if ':' in reference else ':'}{reference}"
        body, _ = self._client.read(f"{self._api}/manifests/{reference}", _MANIFEST_TYPE)
        if ":" in reference and reference != f"sha256:{hashlib.sha256(body).hexdigest()}":
            raise KernelError(f"The manifest of {location} does not have that digest.")
        match web.json_object(body, f"The manifest of {location}"):
            case {"layers": [{"mediaType": kind, "digest": named, "size": int(size)}]} if (
                kind in _LAYER_TYPES and size > 0
            ):
                digest = parse_digest(named, f"The manifest of {location}")
                blob = f"{self._api}/blobs/{digest}"
                return Offer(location, digest, size, partial(self._client.open_from, blob))
        raise KernelError(
            f"{location} is not an Apptainer image. Upload one with `gpuimg-kernel publish`."
        )


class _RegistryClient(web.Client):
    """Answers the registry's challenge, at first and whenever a token has expired."""

    def __init__(self, host: str) -> None:
        super().__init__(web.token_from_environment())
        self._host = host

    def open(self, url: str, headers: dict[str, str]) -> HTTPResponse:
        try:
            return super().open(url, headers)
        except web.UnauthorizedError as refusal:
            self.authorization = self._answer(refusal.challenge)
            if self.authorization is None:
                raise
        return super().open(url, headers)

    def _answer(self, challenge: str) -> str | None:
        scheme, _, rest = challenge.partition(" ")
        login = _stored_login(self._host)
        if scheme.lower() != "bearer":
            return login
        pairs = (item.partition("=") for item in parse_http_list(rest))
        parameters = {key.lower(): value.strip('"') for key, _, value in pairs}
        realm = parameters.get("realm")
        if not realm:
            return None
        query = urlencode({k: v for k, v in parameters.items() if k in ("service", "scope")})
        body, _ = web.Client(login).read(f"{realm}{'&' if '?' in realm else '?'}{query}")
        grant = web.json_object(body, realm)
        return web.bearer(grant.get("token") or grant.get("access_token"), realm)


def _stored_login(host: str) -> str | None:
    """The name and password that Apptainer itself would use for this registry."""
    for program in ("APPTAINER", "SINGULARITY"):
        if password := os.environ.get(f"{program}_DOCKER_PASSWORD"):
            user = os.environ.get(f"{program}_DOCKER_USERNAME", "")
            return "Basic " + base64.b64encode(os.fsencode(f"{user}:{password}")).decode()
    try:
        home = Path.home()
    except RuntimeError:
        return None
    for path in (home / name for name in _LOGIN_FILES):
        logins = web.json_object(path.read_bytes(), path).get("auths") if path.is_file() else None
        for server, login in logins.items() if isinstance(logins, dict) else ():
            match login:
                case {"auth": str(encoded)} if server.split("://")[-1].split("/")[0] == host:
                    return f"Basic {encoded.strip()}"
    return None
