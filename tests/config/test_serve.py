import os
import signal
import socket
from contextlib import suppress

import psutil

from tests.site import eventually


def start_long_job(site, cluster):
    """Returns the id of a program that the job runs in a session of its own."""
    marker = site.folder / f"{cluster}.pid"
    marker.unlink(missing_ok=True)
    script = f"echo $$ > {marker.name}; exec sleep 600"
    site.python(
        "from django_q.tasks import async_task;"
        f"async_task('subprocess.call', ['sh', '-c', {script!r}], start_new_session=True,"
        f" cluster={cluster!r})"
    )
    eventually(lambda: marker.exists() and marker.read_text())
    return int(marker.read_text())


def cluster_leader(server, name):
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.Error):
            if child.cmdline()[-2:] == ["config.serving.workers", name]:
                return child
    return None


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_it_serves_an_empty_home_until_ctrl_c_in_the_middle_of_jobs(new_site):
    with new_site.serving() as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert server.get(server.setup_link.removeprefix(server.url)).status == 200
        assert server.get("/static/django_htmx/django-htmx.js").status == 200
        assert server.get("/healthz", {"Host": "elsewhere.example"}).status == 400

        postmaster = new_site.postmaster()
        start_long_job(new_site, "lorewell")
        start_long_job(new_site, "slow")
        # Those two commands have left, and the database stayed.
        assert new_site.postmaster() == postmaster
        assert server.get("/healthz?token=sesame").status == 200

        family = psutil.Process(server.process.pid).children(recursive=True)
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait() == 0

    assert [process for process in family if process.is_running()] == []
    assert new_site.processes() == []
    assert "sesame" not in server.output
    assert "Warning" not in server.output
    assert server.output.count(server.setup_link.removeprefix(server.url)) == 1


def test_it_recovers_from_kill_9(site):
    with site.serving() as server:
        port = server.url.rpartition(":")[2]
        start_long_job(site, "slow")
        kill([cluster_leader(server, "lorewell"), server.process])
        eventually(lambda: site.processes() == site.database_processes())
    postmaster = site.postmaster()

    with site.serving("--port", port) as server:
        assert site.postmaster() == postmaster
        os.killpg(server.process.pid, signal.SIGKILL)
        kill(site.database_processes())
        eventually(lambda: site.processes() == [])

    with site.serving("--port", port) as server:
        assert server.get("/healthz").status == 200
        server.process.terminate()
        assert server.process.wait() == 0
    assert site.processes() == []


def test_it_restarts_a_cluster_and_a_database_that_die(site):
    with site.serving("--host", "localhost") as server:
        start_long_job(site, "lorewell")
        eventually(lambda: len(cluster_leader(server, "slow").children()) == 4)
        leader = cluster_leader(server, "slow")
        kill(leader.children())
        eventually(lambda: cluster_leader(server, "slow") not in (None, leader))
        start_long_job(site, "slow")

        leader = cluster_leader(server, "slow")
        site.postmaster().kill()
        eventually(lambda: cluster_leader(server, "slow") not in (None, leader))
        eventually(lambda: server.get("/healthz").status == 200)

    assert 'The "slow" job cluster stopped. Restarting it.' in server.output
    assert site.processes() == []


def test_a_taken_port_is_reported_before_the_database_starts(new_site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        line = new_site.failure("serve", "--port", port)

    assert f"Port {port} is already in use" in line
    assert "--port" in line
    assert not (new_site.home / "database").exists()
