import os
from pathlib import Path

import pytest
from hypothesis import settings

from ayextractor.core.process_tuning import tune_process
from tests.places import MODELS_DIR, SHARED_DATA

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
tune_process()

PROVIDER_PREFIXES = ("ANTHROPIC_", "OPENAI_", "GOOGLE_", "GEMINI_", "AWS_", "VOYAGE_", "OLLAMA_")


def pytest_collection_modifyitems(items):
    for item in items:
        if "integration" in item.path.relative_to(Path(__file__).parent).parts:
            item.add_marker(pytest.mark.integration)


@pytest.fixture(scope="session", autouse=True)
def own_environment(request, tmp_path_factory):
    """Keep the user's keys, settings, `.env`, cache and log out of every test."""
    home = tmp_path_factory.mktemp("home")
    keep_keys = request.config.getoption("markexpr") == "live"
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("LLM_") or (name.startswith(PROVIDER_PREFIXES) and not keep_keys):
                patch.delenv(name)
        patch.setenv("MODELS_DIR", str(MODELS_DIR))
        patch.setenv("RESEARCH_READER", "small")
        patch.setenv("CACHE_ROOT", str(home / "cache"))
        patch.setenv("LOG_FILE", str(home / "analyzer.log"))
        patch.chdir(home)
        yield


@pytest.fixture(scope="session")
def models_dir():
    return MODELS_DIR


@pytest.fixture(scope="session")
def real_documents():
    if not SHARED_DATA.is_dir():
        pytest.skip("the folder of real documents is absent")
    return SHARED_DATA / "documents"
