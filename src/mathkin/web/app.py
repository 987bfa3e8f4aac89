"""The application: the API under /api, and the page's files everywhere else."""

import mimetypes
from functools import partial
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from mathkin.bank import Bank
from mathkin.errors import MathkinError
from mathkin.model import ModelSource, load_model
from mathkin.teaching.printing import STYLESHEET
from mathkin.web.guard import Guard
from mathkin.web.inputs import Service
from mathkin.web.openapi import REFUSALS, describe
from mathkin.web.replies import refusal
from mathkin.web.routes import ROUTERS

_PAGE = Path(__file__).with_name("page")


def create_app(
    bank: Bank, *, model: ModelSource = None, token: str | None = None, is_temporary: bool = False
) -> FastAPI:
    """Return the ASGI application that serves a bank. It keeps nothing else between requests.

    Args:
        bank: An open bank, which the caller closes.
        model: The model that solves; by default the shipped one.
        token: What each API request must bear. Without one, only loopback is served.
        is_temporary: Whether the page must warn that changes to the bank will be lost.
    """
    app = FastAPI(
        title="mathkin",
        version=version("mathkin"),
        summary="Solve, grade and find similar school mathematics exercises.",
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = Service(bank, load_model(model), is_temporary)
    app.state.is_stopping = lambda: False  # ASGI says so only after the last request has ended
    for router in ROUTERS:
        app.include_router(router, prefix="/api", responses=REFUSALS)
    for kind in (MathkinError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, token=token)
    app.openapi = partial(describe, app, needs_token=bool(token))  # type: ignore[method-assign]
    app.add_api_route("/health", _health, methods=["GET", "HEAD"], include_in_schema=False)
    _add_page(app)
    return app


async def _health() -> Response:
    """Leave the bank out of it: if a shared one is down, no other server is better, and solving goes on."""
    return Response("ok\n", media_type="text/plain")


async def _refuse(_: Request, error: Exception) -> Response:
    return refusal(error)


def _add_page(app: FastAPI) -> None:
    # Windows' registry may say text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def reference() -> Response:
        return FileResponse(_PAGE / "reference.html")

    @app.get("/exercise.css", include_in_schema=False)
    async def exercise_styles() -> Response:
        return Response(STYLESHEET, media_type="text/css")

    app.mount("/page", StaticFiles(directory=_PAGE))
