# The server, with every extra but training. compose.yaml runs it on PostgreSQL; docs/postgresql.md explains both.
FROM python:3.12-slim AS build
RUN python -m venv /opt/mathkin
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN /opt/mathkin/bin/pip install --no-cache-dir "/source[documents,postgresql]"

FROM python:3.12-slim
COPY --from=build /opt/mathkin /opt/mathkin
RUN useradd --create-home --uid 1000 mathkin && install -d -o mathkin /data
USER mathkin
WORKDIR /data
VOLUME /data
ENV PATH=/opt/mathkin/bin:$PATH MATHKIN_BANK=/data/bank.db
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["mathkin"]
CMD ["serve", "--host", "0.0.0.0"]
