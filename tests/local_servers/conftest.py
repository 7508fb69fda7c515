"""Real Ollama and llama.cpp servers on loopback, serving a model small enough for one CPU thread.

Each fixture is a `LocalServer`. The model proves the protocol, and says nothing of quality.
"""

import subprocess
from dataclasses import dataclass

import pytest
from huggingface_hub import snapshot_download

from tests.programs import (
    START_SECONDS,
    answers,
    bare_environment,
    free_ports,
    installed,
    serving,
    unavailable,
)

WEIGHTS = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHT_FILES = ["*config.json", "tokenizer.json", "special_tokens_map.json", "model.safetensors"]
MODEL = "smollm2"
CONTEXT = 8192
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
    program = installed("ollama 0.24.* cpu*", "ollama")
    weights = models_dir / WEIGHTS.partition("/")[2]
    if not (weights / "model.safetensors").exists():
        try:
            snapshot_download(WEIGHTS, local_dir=weights, allow_patterns=WEIGHT_FILES, token=False)
        except OSError as error:
            unavailable(error)
    host = f"127.0.0.1:{free_ports(1)[0]}"
    environment = bare_environment(ollama_home) | {
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_MODELS": str(ollama_home / "models"),
    }
    with serving([program, "serve"], environment, lambda: answers(f"http://{host}/api/version")):
        modelfile = ollama_home / "Modelfile"
        modelfile.write_text(MODELFILE.format(weights=weights), encoding="utf-8")
        create = [program, "create", MODEL, "--file", modelfile]
        subprocess.run(create, env=environment, check=True, timeout=START_SECONDS)
        yield LocalServer("ollama", f"http://{host}")


@pytest.fixture(scope="session")
def llama_cpp_server(ollama_server, ollama_home, tmp_path_factory):
    """Serves the GGUF file that Ollama converted: llama.cpp's own converter needs torch."""
    program = installed("llama.cpp * cpu*", "llama-server")
    blobs = (ollama_home / "models" / "blobs").iterdir()
    gguf = max(filter(is_gguf, blobs), key=lambda path: path.stat().st_size)
    (port,) = free_ports(1)
    options = f"--host 127.0.0.1 --port {port} --offline --no-webui --no-warmup --threads 1"
    options += f" --parallel 1 --ctx-size {CONTEXT} --alias {MODEL} --chat-template chatml"
    # Without a penalty, so small a model repeats a list's item until it is cut off.
    options += " --repeat-penalty 1.3 --repeat-last-n 256"
    environment = bare_environment(tmp_path_factory.mktemp("llama"))
    url = f"http://127.0.0.1:{port}"
    command = [program, "--model", gguf, *options.split()]
    with serving(command, environment, lambda: answers(f"{url}/health")):
        yield LocalServer("openai", f"{url}/v1")


@pytest.fixture(params=["ollama_server", "llama_cpp_server"])
def local_server(request):
    return request.getfixturevalue(request.param)


def is_gguf(path):
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"
