"""Who may ask, how much they may send, and what a browser may do with the reply."""

import ipaddress
import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mathkin.web.limits import LIMITS
from mathkin.web.replies import refusal

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types exercise"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_PUBLIC = re.compile(r"/(?:health|docs|openapi\.json|exercise\.css|page/.*)?")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]+)?")


def is_loopback(host: str) -> bool:
    """Tell whether a name or an address can only mean this machine. No name is looked up."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Refuses what a web site open in the same browser, or a stranger on the network, might send.

    Without a token, only this machine is served, and only under a loopback name: that defeats a site which
    points its own name here. With one, any name will do, since a browser never sends the token unasked.
    The health check and the page's own files hold no data and need no token, so that the page can ask for it.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or answer it with a refusal."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_api = not _PUBLIC.fullmatch(scope["path"].removeprefix(scope.get("root_path", "")))

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-store" if is_api else "no-cache"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            if not self._token:
                _check_local(scope, headers)
            if not (self._token and _is_proxied_page(headers)):
                _check_origin(headers, is_api)
            if self._token and is_api:
                _check_token(headers, self._token)
            receive = _limited(receive, headers)
        except HTTPException as error:
            return await refusal(error)(scope, receive, send_protected)
        return await self._app(scope, receive, send_protected)


def _check_local(scope: Scope, headers: Headers) -> None:
    host = _HOST.fullmatch(headers.get("host", "").lower())
    if not host or not is_loopback(host[1] or host[2]):
        raise HTTPException(403, "Without a token, this server answers only as localhost or 127.0.0.1")
    # Another program may have bound this app to any address, and anyone can type a Host header.
    address, port = scope.get("server") or ("", None)
    if port is not None and not is_loopback(address):
        raise HTTPException(403, "Without a token, this server answers only on a loopback address")


def _is_proxied_page(headers: Headers) -> bool:
    """Tell whether our own page is asking, though a proxy may have put another name in Host."""
    if site := headers.get("sec-fetch-site"):  # Browsers send it only over HTTPS and to loopback.
        return site == "same-origin"
    asked = headers.get("x-forwarded-host", "").partition(",")[0].strip()
    return bool(asked) and _is_origin_of(asked, headers.get("origin", ""))


def _is_origin_of(host: str, origin: str) -> bool:
    return origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}")


def _check_origin(headers: Headers, is_api: bool) -> None:
    host = headers.get("host", "")
    # A picture or a link on another site sends no Origin, but browsers say where it came from.
    is_embedded = is_api and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if is_embedded or not _is_origin_of(host, headers.get("origin", f"http://{host}")):
        raise HTTPException(403, "Requests from other sites are refused")


def _check_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secrets.compare_digest(given.strip().encode(), token.encode()):
        raise HTTPException(
            401, "Send this server's token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"}
        )


def _limited(receive: Receive, headers: Headers) -> Receive:
    """Refuse a body that is declared too long at once, and any other as soon as it becomes so."""
    is_upload = headers.get("content-type", "").lower().startswith("multipart/form-data")
    what, limit = ("An upload", LIMITS.upload_bytes) if is_upload else ("A request", LIMITS.request_bytes)
    received = 0

    def check(size: int) -> None:
        if size > limit:
            raise HTTPException(413, f"{what} may be at most {limit >> 20} MB; split it")

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    declared = headers.get("content-length", "")
    check(int(declared) if declared.isdecimal() else 0)
    return counted
