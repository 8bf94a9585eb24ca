FROM python:3.11-slim-bookworm AS build
WORKDIR /src
COPY requirements.txt ./
RUN python -m venv /opt/filmtrust
RUN /opt/filmtrust/bin/pip install --no-cache-dir --only-binary=:all: --no-deps --requirement requirements.txt
COPY pyproject.toml README.md ./
COPY filmtrust filmtrust
COPY recommender recommender
RUN /opt/filmtrust/bin/pip install --no-cache-dir --no-deps . && /opt/filmtrust/bin/pip check

FROM python:3.11-slim-bookworm
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home filmtrust
RUN install --directory --owner=filmtrust --group=filmtrust --mode=700 /var/lib/filmtrust /srv/filmtrust
COPY --from=build /opt/filmtrust /opt/filmtrust
ENV PATH=/opt/filmtrust/bin:$PATH
ENV PYTHONUNBUFFERED=1
ENV FILMTRUST_DATA_DIR=/var/lib/filmtrust
USER 10001:10001
WORKDIR /home/filmtrust
EXPOSE 8000
CMD ["filmtrust", "serve", "--host", "0.0.0.0"]
