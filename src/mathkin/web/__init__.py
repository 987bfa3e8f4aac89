"""The HTTP API and the teacher's page."""

from mathkin.web.app import create_app

__all__ = ["create_app"]
