"""PostgreSQL, SeaweedFS and nginx, on loopback."""

import json
import os
import secrets
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import boto3
import psycopg
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from benchmarks.faults.processes import Process, free_port, is_listening
from benchmarks.programs import from_conda_forge
from config.database.creation import create_data_folder
from config.database.launch import is_root
from config.database.layout import DATABASE_NAME, ROLE, Layout
from config.database.programs import programs_folder
from config.locks import exclusive_lock

_PACKAGES = {"weed": "seaweedfs >=4.18", "nginx": "nginx"}


def program(name: str) -> Path:
    """From the PATH, or else from conda-forge, once."""
    found = shutil.which(name)
    return Path(found) if found else from_conda_forge(name, _PACKAGES[name])


class Database(Process):
    """Reached by TCP with a password, and with PostgreSQL's own settings."""

    def __init__(self, folder: Path, logs: Path) -> None:
        self._port, self._password = free_port(), secrets.token_hex(16)
        layout = Layout(folder)
        layout.folder.mkdir(parents=True)
        with exclusive_lock(layout.server_lock) as lock:
            create_data_folder(layout, lock)
        rules = "local all all trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        (layout.data / "pg_hba.conf").write_text(rules)
        owner, postgres = layout.data.stat(), programs_folder() / "postgres"
        # See config.database.launch.
        options = {"cwd": layout.data, "env": {"PGDATA": "/proc/self/cwd", "LC_ALL": "C"}}
        if is_root():
            options |= {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        command = [postgres, "-h", "127.0.0.1", "-p", self._port, "-k", "."]
        super().__init__("postgresql", command, logs, **options)

    def url(self, name: str = DATABASE_NAME) -> str:
        return f"postgresql://{ROLE}:{self._password}@127.0.0.1:{self._port}/{name}"

    def connect(self) -> psycopg.Connection:
        return psycopg.connect(self.url(), autocommit=True)

    def start(self) -> None:
        super().start()
        self.wait_until(self._takes_password)

    def crash(self) -> None:
        """It writes no checkpoint, so the next start recovers from its log."""
        self.signal(signal.SIGQUIT)
        self.exit_status()

    def _takes_password(self) -> bool:
        """Through its private socket, by a path that is short wherever the folder is."""
        private = {"host": f"/proc/{self.pid}/cwd", "port": self._port, "user": ROLE}
        with suppress(psycopg.OperationalError), psycopg.connect(**private) as session:
            return bool(session.execute(f"ALTER ROLE {ROLE} PASSWORD '{self._password}'"))
        return False


class Store(Process):
    """One small volume for the bucket, so that it can really be filled."""

    BUCKET = "lorewell"

    def __init__(self, folder: Path, logs: Path) -> None:
        folder.mkdir()
        key, secret = secrets.token_hex(8), secrets.token_hex(16)
        credentials = [{"accessKey": key, "secretKey": secret}]
        identity = {"name": "lorewell", "credentials": credentials, "actions": ["Admin"]}
        (folder / "keys.json").write_text(json.dumps({"identities": [identity]}))
        self._ports = {
            f"{part}.port{suffix}": free_port()
            for part in ("master", "volume", "filer", "s3")
            for suffix in ("", ".grpc")
        }
        self._base = [
            *(program("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=32"),
            *("-volume.preStopSeconds=0", "-volume.minFreeSpace=100MiB"),
            *("-s3", "-s3.ip.bind=127.0.0.1", "-s3.config=keys.json", "-s3.port.iceberg=0"),
            *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
        ]
        # The server keeps one for itself.
        self.volumes = 2
        endpoint = f"http://127.0.0.1:{self._ports['s3.port']}"
        self.settings = {
            "LOREWELL_S3_BUCKET": self.BUCKET,
            "LOREWELL_S3_ENDPOINT": endpoint,
            "LOREWELL_S3_REGION": "us-east-1",
            "LOREWELL_S3_PREFIX": "site",
            "LOREWELL_S3_ACCESS_KEY_ID": key,
            "LOREWELL_S3_SECRET_ACCESS_KEY": secret,
        }
        self.client = boto3.client(
            "s3",
            endpoint_url=endpoint,
            region_name="us-east-1",
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            config=Config(retries={"total_max_attempts": 1}, read_timeout=30),
        )
        environment = {"HOME": str(folder), "WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}
        super().__init__("seaweedfs", [], logs, cwd=folder, env=environment)

    def start(self) -> None:
        self.command = [*self._base, f"-volume.max={self.volumes}"]
        super().start()
        self.wait_until(self._has_bucket)
        self.wait_until(lambda: self.takes("probe", os.urandom(4096)))

    def kill(self) -> None:
        super().kill()
        # It has no setting for where these go.
        for name, port in self._ports.items():
            Path(f"/tmp/seaweedfs-{name.partition('.')[0]}-grpc-{port}.sock").unlink(
                missing_ok=True
            )

    def takes(self, key: str, content: bytes) -> bool:
        with suppress(BotoCoreError, ClientError):
            return bool(self.client.put_object(Bucket=self.BUCKET, Key=key, Body=content))
        return False

    def contents(self, prefix: str) -> dict[str, bytes]:
        pages = self.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.BUCKET, Prefix=prefix
        )
        keys = [one["Key"] for page in pages for one in page.get("Contents", ())]
        return {k: self.client.get_object(Bucket=self.BUCKET, Key=k)["Body"].read() for k in keys}

    def _has_bucket(self) -> bool:
        with suppress(BotoCoreError, ClientError):
            buckets = self.client.list_buckets()["Buckets"]
            return bool(buckets or self.client.create_bucket(Bucket=self.BUCKET))
        return False


class Proxy(Process):
    def __init__(self, folder: Path, logs: Path, *, port: int, web_ports: list[int]) -> None:
        folder.mkdir()
        self._port = port
        servers = " ".join(f"server 127.0.0.1:{one} max_fails=0;" for one in web_ports)
        temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (folder / "nginx.conf").write_text(f"""
            daemon off; pid "{folder}/nginx.pid"; {"user root;" if is_root() else ""}
            events {{}}
            http {{
                access_log off; client_max_body_size 0;
                {" ".join(f'{name}_temp_path "{folder}/{name}";' for name in temporary)}
                upstream web {{ {servers} }}
                server {{
                    listen 127.0.0.1:{port};
                    location / {{
                        proxy_pass http://web; proxy_http_version 1.1; proxy_read_timeout 300s;
                        proxy_set_header Host $http_host;
                        proxy_set_header X-Forwarded-For $remote_addr;
                    }}
                }}
            }}
        """)
        command = [program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
        super().__init__("nginx", command, logs)

    def start(self) -> None:
        super().start()
        self.wait_until(lambda: is_listening(self._port))
