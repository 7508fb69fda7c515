"""What every adapter does through its real SDK: against the stand-in, and with `-m live` for real.

A live run takes each provider's usual key, and a vision model's name from LIVE_<PROVIDER>_MODEL.
"""

import io
import os
from contextlib import aclosing

import pytest
from PIL import Image
from pydantic import BaseModel

from ayextractor.config.llm import LLMSettings
from ayextractor.models.llm.client import ImageInput, Message
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.health import check_route
from ayextractor.models.llm.providers import endpoint
from ayextractor.models.llm.replies import read_reply
from ayextractor.models.llm.routing import Route, default_route
from tests.standins.runs import People, open_run, people_in, person
from tests.standins.server import PROVIDERS, Fail, Say

ROOMY = 2000
ABSENT_MODEL = "no-such-model"


class Colour(BaseModel):
    colour: str


def behave_like_a_model(call):
    prompt = call.prompt
    if prompt.model == ABSENT_MODEL:
        return Fail(404, "model not found")
    if prompt.images:
        red, _, blue = Image.open(io.BytesIO(prompt.images[0])).getpixel((0, 0))
        return Say('{"colour": "red"}' if red > blue else '{"colour": "blue"}')
    if prompt.max_tokens < ROOMY:
        return Say("1, 2, 3,", stop="length")
    if "PELICAN" in prompt.system:
        return Say("PELICAN")
    if "Grace" in str(call.body):
        return Say("Grace")
    return None


@pytest.fixture(
    params=[
        *(pytest.param((name, False), id=name) for name in PROVIDERS),
        *(
            pytest.param((name, True), id=f"{name}-real", marks=pytest.mark.live)
            for name in PROVIDERS
        ),
    ]
)
def fields(request, server):
    provider, live = request.param
    if not live:
        server.answer, server.fault = people_in, behave_like_a_model
        return server.settings(provider)
    variable = f"LIVE_{provider.upper()}_MODEL"
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set")
    names = (f"{provider}_api_key", f"{provider}_base_url")
    given = {name: os.environ[name.upper()] for name in names if name.upper() in os.environ}
    return {"llm_default_provider": provider, "llm_default_model": os.environ[variable], **given}


def connect(fields, model=None):
    settings = LLMSettings(**fields)
    route = default_route(settings)
    return aclosing(endpoint(route.provider, settings).connect(model or route.model, 120))


@pytest.fixture
async def client(fields):
    async with connect(fields) as connected:
        yield connected


def user(text):
    return Message(role="user", content=text)


async def test_a_reply_follows_the_system_prompt_and_reports_its_usage(client, fields):
    system = "Whatever you are asked, answer with the one word PELICAN."
    reply = await client.complete([user("Hello")], system, ROOMY)
    assert "PELICAN" in reply.content
    assert (reply.provider, reply.stop_reason) == (fields["llm_default_provider"], "end")
    assert reply.input_tokens > 0
    assert reply.output_tokens > 0


async def test_earlier_turns_reach_the_model(client):
    turns = [user("I am Grace."), Message(role="assistant", content="Hello."), user("Who am I?")]
    assert "Grace" in (await client.complete(turns, max_tokens=ROOMY)).content


async def test_structured_output_follows_the_schema(client):
    reply = await client.complete([user("Ada is 36.")], "List the people.", ROOMY, 0, People)
    assert People.model_validate_json(reply.content) == person("Ada")


async def test_an_image_reaches_the_model(client):
    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(picture, "PNG")
    image = ImageInput(data=picture.getvalue(), media_type="image/png")
    reply = await client.complete_with_vision(
        [user("Name this colour.")], [image], max_tokens=ROOMY, response_format=Colour
    )
    assert client.supports_vision
    assert "red" in read_reply(reply.content, Colour).value.colour.lower()


async def test_a_reply_that_meets_the_output_limit_says_so(client):
    reply = await client.complete([user("Count from 1 to 500, in full.")], max_tokens=16)
    assert reply.stop_reason == "length"


async def test_an_unknown_model_is_named_as_the_fault(fields):
    async with connect(fields, ABSENT_MODEL) as client:
        with pytest.raises(ProviderError) as caught:
            await client.complete([user("Hello")])
    assert caught.value.fault is Fault.NO_MODEL


async def test_the_health_check_tells_a_good_model_from_an_unknown_one(fields, server):
    settings = LLMSettings(**fields)
    route = default_route(settings)
    assert await check_route(route, settings) is None
    assert "LLM_DEFAULT_MODEL" in await check_route(Route(route.provider, ABSENT_MODEL), settings)
    assert server.calls == []


async def test_the_gateway_returns_a_validated_value_and_logs_the_call(fields, tmp_path):
    async with open_run(tmp_path, fields) as run:
        assert await run.ask("Ada is 36.", label="chunk 1") == person("Ada")
    record = run.records[-1]
    assert (record.status, record.step) == ("success", "claims: chunk 1")
    assert not record.usage_estimated
