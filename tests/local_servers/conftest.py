"""Real Ollama and llama.cpp servers on loopback, serving a model small enough for one CPU thread.

Each fixture is a `LocalServer`. The model proves the protocol, and says nothing of quality.
"""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
import pytest
from huggingface_hub import snapshot_download

from ayextractor.core.errors import ModelUnavailable
from ayextractor.downloads.conda import fetch_program

WEIGHTS = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHT_FILES = ["*config.json", "tokenizer.json", "special_tokens_map.json", "model.safetensors"]
MODEL = "smollm2"
CONTEXT = 8192
START_SECONDS = 120
MODELFILE = '''FROM {weights}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
PARAMETER repeat_penalty 1.3
PARAMETER repeat_last_n 256
'''


@dataclass(frozen=True)
class LocalServer:
    provider: str
    base_url: str

    def settings(self, **others):
        """Settings, by field name, that send every agent to this server."""
        return {
            "llm_default_provider": self.provider,
            "llm_default_model": MODEL,
            "llm_default_temperature": 0,
            "llm_max_concurrency": 1,
            f"{self.provider}_base_url": self.base_url,
            **others,
        }


@pytest.fixture(scope="session")
def ollama_home(tmp_path_factory):
    return tmp_path_factory.mktemp("ollama")


@pytest.fixture(scope="session")
def ollama_server(models_dir, ollama_home):
    program = installed("ollama 0.24.* cpu*", models_dir, "ollama")
    weights = models_dir / WEIGHTS.partition("/")[2]
    if not (weights / "model.safetensors").exists():
        try:
            snapshot_download(WEIGHTS, local_dir=weights, allow_patterns=WEIGHT_FILES, token=False)
        except OSError as error:
            unavailable(error)
    host = f"127.0.0.1:{free_port()}"
    environment = bare_environment(ollama_home) | {
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_MODELS": str(ollama_home / "models"),
    }
    with serving([program, "serve"], environment, f"http://{host}/api/version"):
        modelfile = ollama_home / "Modelfile"
        modelfile.write_text(MODELFILE.format(weights=weights), encoding="utf-8")
        create = [program, "create", MODEL, "--file", modelfile]
        subprocess.run(create, env=environment, check=True, timeout=START_SECONDS)
        yield LocalServer("ollama", f"http://{host}")


@pytest.fixture(scope="session")
def llama_cpp_server(models_dir, ollama_server, ollama_home, tmp_path_factory):
    """Serves the GGUF file that Ollama converted: llama.cpp's own converter needs torch."""
    program = installed("llama.cpp * cpu*", models_dir, "llama-server")
    blobs = (ollama_home / "models" / "blobs").iterdir()
    gguf = max(filter(is_gguf, blobs), key=lambda path: path.stat().st_size)
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --offline --no-webui --no-warmup --threads 1"
    options += f" --parallel 1 --ctx-size {CONTEXT} --alias {MODEL} --chat-template chatml"
    # Without a penalty, so small a model repeats a list's item until it is cut off.
    options += " --repeat-penalty 1.3 --repeat-last-n 256"
    environment = bare_environment(tmp_path_factory.mktemp("llama"))
    url = f"http://127.0.0.1:{port}"
    with serving([program, "--model", gguf, *options.split()], environment, f"{url}/health"):
        yield LocalServer("openai", f"{url}/v1")


@pytest.fixture(params=["ollama_server", "llama_cpp_server"])
def local_server(request):
    return request.getfixturevalue(request.param)


def installed(spec, models_dir, program):
    name = spec.split()[0]
    try:
        return fetch_program(spec, models_dir / name, what=name) / "bin" / program
    except ModelUnavailable as error:
        unavailable(error)


def unavailable(error):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))


def is_gguf(path):
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def bare_environment(home):
    """No key, proxy or setting of the user's reaches a server."""
    return {"HOME": str(home), "PATH": os.defpath, "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@contextmanager
def serving(command, environment, ready_url):
    log = Path(environment["HOME"]) / "server.log"
    with log.open("wb") as output:
        process = psutil.Popen(command, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not answers(ready_url):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text(encoding='utf-8')}")
            time.sleep(0.1)
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            runners = process.children(recursive=True)
            for runner in runners:
                with suppress(psutil.NoSuchProcess):
                    runner.kill()
            psutil.wait_procs(runners, timeout=5)
            process.kill()
        process.wait()


def answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False
