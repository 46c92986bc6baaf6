FROM python:3.11-slim

ENV FIRSTPLAY_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home firstplay \
    && install -d -o firstplay -m 700 /data

USER firstplay
WORKDIR /data
EXPOSE 8000
CMD ["firstplay", "serve", "--host", "0.0.0.0", "--port", "8000"]
