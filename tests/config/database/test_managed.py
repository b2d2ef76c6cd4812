import http.server
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import psycopg
import pytest
from django.db import connection

from config.database.layout import DATABASE_NAME, ROLE, Layout
from config.database.programs import programs_folder
from tests.site import CHECKOUT, Site, eventually


def sql(statement):
    return (
        "from django.db import connection; cursor = connection.cursor();"
        f"cursor.execute({statement!r}); print(*cursor.fetchone(), flush=True)"
    )


def hold_open(site, code="pass"):
    """Starts a command that stays until it is given a line."""
    return site.start("shell", "--verbosity=0", "--command", f"{code}; print(flush=True); input()")


def test_two_commands_at_once_share_an_awkward_new_home(tmp_path):
    home = Path('Zoë\'s "wiki", $old', "long" * 30)
    with Site(tmp_path, home=home) as site:
        site.env |= {"LOREWELL_HOME": str(home), "LC_ALL": "C", "PGOPTIONS": "-c no_such=1"}
        query = sql("SELECT pg_postmaster_start_time()")
        first, second = hold_open(site, query), hold_open(site, query)
        assert first.stdout.readline() == second.stdout.readline() != ""

        assert first.communicate("\n")[1] == ""
        assert site.database_processes()
        assert second.communicate("\n")[1] == ""

        assert (first.returncode, second.returncode) == (0, 0)
        assert site.processes() == []
        assert not Layout(site.home).socket_folder.is_symlink()
        for private in (site.home, site.home / "database", site.home / "database/data", tmp_path):
            assert stat.S_IMODE(private.stat().st_mode) == 0o700


@pytest.mark.django_db
def test_the_database_knows_unicode_and_opens_no_tcp_port():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT lower('ÉЖ'), similarity('Жук', 'жук'), current_setting('listen_addresses')"
        )
        assert cursor.fetchone() == ("éж", 1.0, "")


def test_a_copy_of_a_running_home_is_a_site_of_its_own(site, new_site):
    holder = hold_open(site, sql("SELECT lo_from_bytea(7, 'kept')"))
    holder.stdout.readline()
    original = site.postmaster()
    shutil.copytree(site.home, new_site.home, ignore=shutil.ignore_patterns(".s.PGSQL.5432"))

    assert new_site.python(sql("SELECT encode(lo_get(7), 'escape')")) == "kept"
    assert site.postmaster() == original
    assert original.is_running()

    holder.terminate()
    assert holder.communicate()[1] == "lorewell: Interrupted.\n"
    assert holder.returncode == 128 + signal.SIGTERM
    assert site.processes() == []


def test_a_busy_backend_that_outlives_its_postmaster_does_not_block_the_next_start(site):
    holder = hold_open(site)
    holder.stdout.readline()
    host = str(Layout(site.home).socket_folder)
    client = psycopg.connect(host=host, port=5432, user=ROLE, dbname=DATABASE_NAME)
    client.pgconn.send_query(b"DO $$ BEGIN LOOP END LOOP; END $$")
    eventually(lambda: any("[local] DO" in " ".join(p.cmdline()) for p in site.processes()))
    site.postmaster().kill()
    holder.kill()
    holder.communicate()

    assert site.python(sql("SELECT 1")) == "1"
    assert site.processes() == []
    client.close()


def test_data_of_another_major_version_is_left_alone(site):
    (site.home / "database/data/PG_VERSION").write_text("17\n")

    assert "(its version is 17)" in site.failure("migrate")
    assert (site.home / "database/data/base").is_dir()


class EmptyMirror(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_HEAD(self):
        self.send_error(404)

    def log_message(self, *_arguments):
        pass


def test_a_failed_download_says_what_to_do(new_site):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), EmptyMirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        env = {
            "LOREWELL_CACHE": str(new_site.folder / "cache"),
            "LOREWELL_CONDA_CHANNEL": f"http://me:sesame@127.0.0.1:{mirror.server_port}/channel",
            "NO_PROXY": "127.0.0.1",
        }
        line = new_site.failure("serve", "--port=0", env=env)
        mirror.shutdown()

    assert "Could not download PostgreSQL" in line
    assert "DATABASE_URL" in line
    assert "sesame" not in line
    assert new_site.processes() == []


def python_for(account, search_path):
    """An interpreter with which `account` can import Lorewell, if the machine has one."""
    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        try:
            subprocess.run(
                [python, "-c", "import config.cli, psycopg"],
                env={"PYTHONPATH": search_path},
                cwd="/",
                user=account.pw_uid,
                capture_output=True,
                check=True,
            )
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    pytest.skip("An ordinary user cannot reach this checkout or its Python")


@pytest.mark.skipif(os.geteuid() != 0, reason="The other tests already run as an ordinary user")
def test_it_works_as_an_ordinary_user():
    account = pwd.getpwnam("nobody")
    search_path = os.pathsep.join([str(CHECKOUT), *(p for p in sys.path if "site-packages" in p)])
    command = [python_for(account, search_path), CHECKOUT / "manage.py"]
    programs_folder()
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, command=command, home="user/.local/share/lorewell") as site,
    ):
        for path in (site.folder, site.folder / "user"):
            os.chown(path, account.pw_uid, account.pw_gid)
        del site.env["LOREWELL_HOME"]
        site.env["PYTHONPATH"] = search_path
        site.popen_options = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}

        assert site.python(sql("SELECT '[1,2]'::vector")) == "[1,2]"
        assert (site.home / "database/data").stat().st_uid == account.pw_uid
        assert site.processes() == []
