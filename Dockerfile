FROM python:3.11-slim

RUN useradd --uid 10001 --create-home hyperstruck \
    && install -d -m 700 -o hyperstruck -g hyperstruck /opt/hyperstruck /data /data/blobs /data/keys /data/backups
USER 10001
ENV PATH=/opt/hyperstruck/venv/bin:$PATH \
    HYPERSTRUCK_HOME=/home/hyperstruck/home \
    HYPERSTRUCK_CACHE=/opt/hyperstruck/cache
WORKDIR /opt/hyperstruck

# The libraries first, so that a change to the code does not fetch them again.
COPY --chown=10001 requirements.txt ./
RUN python -m venv venv && pip install --no-cache-dir -r requirements.txt

COPY --chown=10001 . source
# Any command makes a secret key in its home, and none may stay in the image.
RUN pip install --no-cache-dir --no-deps ./source \
    && HYPERSTRUCK_HOME=/tmp/home hyperstruck download \
    && rm -rf /tmp/home cache/packages

EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/livez'); assert c.getresponse().status == 200"]
ENTRYPOINT ["hyperstruck"]
CMD ["web", "--host=0.0.0.0"]
