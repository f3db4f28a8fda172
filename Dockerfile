FROM python:3.11-slim

WORKDIR /source
# The libraries get a layer of their own, which a change to the code leaves alone.
COPY pyproject.toml requirements.lock ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > needs.txt \
    && pip install --no-cache-dir --constraint requirements.lock --requirement needs.txt

COPY README.md LICENSE ./
COPY api api
COPY cli cli
COPY db db
COPY migrations migrations
COPY sensemill sensemill
COPY workers workers
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system --create-home --home-dir /data sensemill

USER sensemill
WORKDIR /data
ENV SENSEMILL_HOME=/data NUMBA_CACHE_DIR=/data/numba
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["sensemill"]
CMD ["serve", "--host", "0.0.0.0"]
