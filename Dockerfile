ARG BASE=python:3.11-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
# The build's own tools are pinned by the first variable before pip 25.3, and by the second since.
RUN python3 -m venv /opt/halfplane \
 && PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt \
    /opt/halfplane/bin/pip install --no-cache-dir ".[postgres]" \
 && /opt/halfplane/bin/pip uninstall --yes pip setuptools \
 && find /opt/halfplane/lib -type d -name tests -prune -exec rm -r {} +
# The running container cannot write beside the templates, so they are compiled here and not at every start.
RUN /opt/halfplane/bin/python -I -c \
    "from app.http.rendering import environment as e; [e.get_template(name) for name in e.list_templates(['html'])]"

FROM ${BASE}
RUN useradd --uid 10001 --no-create-home --home-dir /data halfplane \
 && install --directory --owner halfplane --group root --mode 0770 /data
COPY --from=build /opt/halfplane /opt/halfplane
ENV PATH=/opt/halfplane/bin:$PATH \
    HALFPLANE_HOST=0.0.0.0 \
    HALFPLANE_PORT=8000 \
    HALFPLANE_WORKERS=auto \
    HALFPLANE_DATABASE=sqlite:////data/halfplane.db \
    HALFPLANE_NO_BROWSER=true
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
    CMD ["python3", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['HALFPLANE_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["halfplane"]
