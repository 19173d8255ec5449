"""A Prefect server on loopback, with its database inside the store. It imports Prefect only in its own process."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import httpx

from numkb.engine.lifeline import lifeline, when_parent_ends
from numkb.errors import NumkbError
from numkb.storage.store import Store

HOST = "127.0.0.1"
START_SECONDS = 180
QUIET = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


def free_port(preferred: int = 0) -> int | None:
    with socket.socket() as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, preferred))
        except OSError:
            return None
        port: int = probe.getsockname()[1]
        return port


def environment(store: Store, port: int, ui: bool) -> dict[str, str]:
    """This process's environment, with the user's own Prefect settings and profile shut out."""
    home = store.root / "prefect"
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    direct = ",".join(filter(None, [kept.get("no_proxy") or kept.get("NO_PROXY"), HOST]))
    return (
        kept
        | QUIET
        | {
            "no_proxy": direct,
            "NO_PROXY": direct,
            "PREFECT_HOME": str(home),
            "PREFECT_PROFILES_PATH": str(home / "profiles.toml"),
            "PREFECT_API_URL": f"http://{HOST}:{port}/api",
            "PREFECT_UI_ENABLED": str(ui),
            "PREFECT_UI_STATIC_DIRECTORY": str(home / "ui"),
            # Prefect rounds this down to whole seconds, and spins on a core if that gives 0.
            "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
            "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "1",
        }
    )


@contextmanager
def local_server(store: Store, port: int, ui: bool = False) -> Iterator["subprocess.Popen[bytes]"]:
    """Several may run at once on one store: they share its database."""
    home = store.root / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    process = None
    try:
        with lifeline(home) as line:
            with (
                store.local.lock("prefect-start"),
                (home / "server.log").open("ab") as log,
            ):  # It may migrate the database.
                # Ctrl-C must not stop it before the run's last states are saved.
                process = line.start(__name__, [port], log, environment(store, port, ui), home, shielded=True)
                deadline = time.monotonic() + START_SECONDS
                while not _is_up(port):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise NumkbError(
                            f"The local Prefect server did not start; {log.name} says why. "
                            f"Deleting {home} loses the history of runs, but no version."
                        )
                    time.sleep(0.1)
            yield process
    finally:
        if process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=5)
            process.kill()
            process.wait()


def _is_up(port: int) -> bool:
    """The port opens only once the database is ready."""
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def await_records(port: int, since: datetime, seconds: float = 5) -> None:
    """The server writes task states a moment after it hears of them. Wait until none is left running."""
    query = {
        "task_runs": {
            "start_time": {"after_": since.astimezone(UTC).isoformat()},
            "state": {"type": {"any_": ["RUNNING"]}},
        }
    }
    deadline = time.monotonic() + seconds
    with suppress(httpx.HTTPError), httpx.Client(trust_env=False) as client:
        while time.monotonic() < deadline:
            time.sleep(1.3)
            if client.post(f"http://{HOST}:{port}/api/task_runs/count", json=query).text == "0":
                return


def _serve(port: int) -> None:
    """Serve until the parent lets go, or ends."""
    import uvicorn
    from prefect.server.api.server import create_app

    config = uvicorn.Config(create_app(), HOST, port, log_level="warning", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)

    def stop() -> None:
        server.should_exit = True
        time.sleep(3)
        os._exit(0)

    when_parent_ends(stop)
    server.run()
    os._exit(0)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
