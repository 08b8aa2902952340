# Build it from the checkout's top folder: docker build -f docs/deployment/Dockerfile .
FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY docs/credits.md /source/docs/
COPY annotator /source/annotator
COPY classifier /source/classifier
COPY static /source/static
COPY templates /source/templates
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgresql,redis]' \
    && useradd --create-home --uid 1000 figura \
    && install -d -o figura -m 700 /data /data/home /data/files /data/cache

USER figura
ENV FIGURA_HOME=/data/home FIGURA_FILES=/data/files FIGURA_CACHE=/data/cache
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["figura"]
CMD ["serve", "--host", "0.0.0.0"]
