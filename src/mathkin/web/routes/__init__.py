"""The HTTP API. Each route makes one call of the Python API and answers with its result."""

from mathkin.web.routes import bank, files, marking, problems, search, sheets, teaching

ROUTERS = [module.router for module in (problems, bank, files, search, teaching, marking, sheets)]
