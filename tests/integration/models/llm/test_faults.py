"""How a call survives each way in which model services misbehave."""

import asyncio
import json
import logging
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from ayextractor.core.errors import RunStopped
from ayextractor.models.llm import caller
from ayextractor.models.llm.client import ImageInput
from ayextractor.models.llm.gateway import CallFailed, TooLong
from tests.standins.runs import People, person
from tests.standins.server import KEY, MODELS, Drop, Fail, Raw, Say, Stall

LONG_TEXT = "Ada " + "walked along the quay " * 500
CUT = Say('{"people": [{"name": "Ada", "age": 36}, {"na', stop="length")


def cached_files(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def anthropic_error(status, kind, code):
    error = {"type": kind, "message": "No", "details": {"error_code": code}}
    return Raw({"type": "error", "error": error}, status)


def statuses(run):
    return [record.status for record in run.records]


async def stop_message(run):
    with pytest.raises(RunStopped) as caught:
        await run.ask()
    return str(caught.value)


class TestReplies:
    async def test_json_in_a_fence_and_prose_needs_no_second_call(self, server, start):
        server.script(Say(lambda right: f"Sure {{name}}!\n```json\n{right}\n```\nSee [1]."))
        async with start() as run:
            assert await run.ask() == person()
        assert len(server.calls) == 1

    async def test_a_draft_in_a_think_block_is_never_taken(self, server, start):
        draft = json.dumps({"people": [{"name": "A much longer draft", "age": 1}]})
        server.script(Say(lambda right: f"<think>{draft}</think>{right}"))
        async with start() as run:
            assert await run.ask() == person()

    @pytest.mark.parametrize(
        ("reply", "raised"),
        [
            (Say(lambda right: f"<think>{right}"), 200),
            (Say(stop="length"), 200),
            (Say("", stop="length"), 400),
        ],
        ids=["unclosed think block", "valid but cut off", "all spent on reasoning"],
    )
    async def test_a_cut_off_reply_is_asked_again_with_a_higher_limit(
        self, server, start, provider, reply, raised
    ):
        server.script(reply)
        async with start(provider) as run:
            assert await run.ask(max_tokens=100) == person()
        assert [call.prompt.max_tokens for call in server.calls] == [100, raised]

    @pytest.mark.parametrize(
        "second",
        [CUT, Fail(400, "max_tokens is too large: 8192. This model supports at most 4096")],
    )
    async def test_an_answer_that_never_fits_makes_the_agent_split(
        self, server, start, tmp_path, second
    ):
        server.script(CUT, second)
        async with start() as run:
            with pytest.raises(TooLong):
                await run.ask()
        assert statuses(run) == ["retry", "failed"]
        assert run.records[0].estimated_cost_usd > 0
        assert cached_files(tmp_path) == []

    async def test_calls_that_wait_start_from_a_limit_that_another_had_to_raise(
        self, server, start, provider
    ):
        server.fault = lambda call: Say("", stop="length") if call.prompt.max_tokens < 300 else None
        async with start(provider, llm_max_concurrency=1, llm_max_tokens_per_agent=100) as run:
            await asyncio.gather(run.ask("Ada"), run.ask("Bob"), run.ask("Eve"))
        assert [call.prompt.max_tokens for call in server.calls] == [100, 400, 400, 400]

    async def test_replies_that_never_end_raise_the_limit_only_once(self, server, start):
        server.fault = lambda call: CUT
        async with start(llm_max_tokens_per_agent=100) as run:
            for name in ("Ada", "Bob"):
                with pytest.raises(TooLong):
                    await run.ask(name)
        assert [call.prompt.max_tokens for call in server.calls] == [100, 200, 200]

    async def test_a_raised_limit_that_the_model_refuses_is_given_up(self, server, start):
        refusal = Fail(400, "max_tokens is too large: 200. This model supports at most 100")
        server.fault = lambda call: refusal if call.prompt.max_tokens > 100 else None
        server.script(CUT)
        async with start(llm_max_tokens_per_agent=100) as run:
            with pytest.raises(TooLong):
                await run.ask()
            assert [await run.ask(name) for name in ("Bob", "Eve")] == [
                person("Bob"),
                person("Eve"),
            ]
        assert [call.prompt.max_tokens for call in server.calls[-2:]] == [100, 100]

    @pytest.mark.parametrize(
        ("provider", "reason", "limit"),
        [
            ("anthropic", "schema_enforcement_failed", 100),
            ("google", "CONTINUATION", 200),
            ("google", "MALFORMED_RESPONSE", 100),
        ],
    )
    async def test_valid_json_that_did_not_end_normally_is_billed_and_not_used(
        self, server, start, provider, reason, limit
    ):
        server.script(Say(person("Wrong").model_dump_json(), stop=reason))
        async with start(provider) as run:
            assert await run.ask(max_tokens=100) == person()
        assert [call.prompt.max_tokens for call in server.calls] == [100, limit]
        assert run.records[0].estimated_cost_usd > 0

    @pytest.mark.parametrize("blank", [None, "", "{}"])
    async def test_a_blank_is_retried_and_not_read_as_nothing_found(
        self, server, start, provider, blank
    ):
        server.script(Say(blank))
        async with start(provider) as run:
            assert await run.ask() == person()
        assert statuses(run) == ["retry", "success"]

    @pytest.mark.parametrize(
        ("provider", "refusal", "reason"),
        [
            ("openai", Say(None, stop="refusal"), "content_filter"),
            ("openai", Raw({"choices": [{"message": {"refusal": "I cannot"}}]}), "I cannot"),
            ("openai", Fail(400, "Filtered", "content_filter"), "Filtered"),
            ("anthropic", Say(None, stop="refusal"), "refused"),
            ("google", Say(None, stop="refusal"), "SAFETY"),
            ("google", Raw({"promptFeedback": {"blockReason": "BLOCKLIST"}}), "BLOCKLIST"),
        ],
    )
    async def test_a_refusal_loses_one_call_and_gives_its_reason(
        self, server, start, provider, refusal, reason
    ):
        server.script(refusal)
        async with start(provider) as run:
            with pytest.raises(CallFailed, match=reason):
                await run.ask()
            assert await run.ask("Bob is 36.") == person("Bob")
        assert len(server.calls) == 2

    @pytest.mark.parametrize(
        "body",
        [{}, {"choices": []}, {"choices": None, "content": None, "candidates": [None]}, b"<p>"],
    )
    async def test_a_reply_without_choices_is_retried(self, server, start, provider, body):
        server.script(Raw(body))
        async with start(provider) as run:
            assert await run.ask() == person()

    async def test_a_reply_without_choices_reports_the_reason_in_its_body(self, server, start):
        server.fault = lambda call: Raw({"choices": None, "message": "No worker is free"})
        async with start() as run:
            with pytest.raises(CallFailed, match="No worker is free"):
                await run.ask()

    async def test_invalid_items_are_dropped_counted_and_asked_for_again_by_a_rerun(
        self, server, start
    ):
        server.script(Say('[{"Name": "Ada", "age": "36"}, {"name": "Bob"}, "Eve"]'))
        for replay in (False, True):
            async with start(replay=replay) as run:
                assert await run.ask(label="chunk 2") == person()
            assert "concept_extractor (chunk 2): 2 invalid items" in run.missing[0]
        assert len(server.calls) == 1
        async with start() as run:
            await run.ask()
        assert (len(server.calls), run.missing) == (2, [])

    async def test_an_unusable_reply_is_asked_again_with_the_error_quoted(self, server, start):
        server.script(Say('{"people": [{"name": "Ada", "age": "old"}]}'))
        async with start() as run:
            assert await run.ask() == person()
        assert "people.0.age: Input should be a valid integer" in server.calls[1].prompt.user

    async def test_a_reply_that_stays_malformed_is_lost_and_not_cached(
        self, server, start, tmp_path
    ):
        server.fault = lambda call: Say("I found Ada.")
        async with start() as run:
            with pytest.raises(CallFailed, match="no JSON"):
                await run.ask()
        assert statuses(run) == ["retry", "retry", "failed"]
        assert cached_files(tmp_path) == []

    async def test_a_model_that_has_answered_well_is_given_more_tries(self, server, start):
        server.script(None, *[Say("I found Ada.")] * 5)
        async with start() as run:
            await run.ask("Bob")
            assert await run.ask() == person()

    async def test_missing_usage_is_estimated_and_never_zero(self, server, start, provider):
        server.script(Say(usage=False))
        async with start(provider) as run:
            assert await run.ask() == person()
        (record,) = run.records
        assert record.usage_estimated
        assert record.input_tokens == pytest.approx(server.prompt_tokens, rel=0.6)
        assert record.output_tokens > 0
        assert (record.estimated_cost_usd > 0) == (provider != "ollama")


class TestLimitsAndOutages:
    @pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
    async def test_retry_after_holds_back_parallel_calls_too(self, server, start, provider):
        server.script(Fail(429, headers={"Retry-After": "0.2"}))
        async with start(provider, llm_max_concurrency=1) as run:
            await asyncio.gather(run.ask("Ada"), run.ask("Bob"), run.ask("Eve"))
        limited, *later = server.calls
        assert len(later) == 3
        assert min(call.started for call in later) >= limited.ended + 0.2

    @pytest.mark.parametrize(
        ("provider", "limit"),
        [
            ("openai", Fail(429, headers={"Retry-After": "86400"})),
            ("openai", Fail(429, headers={"retry-after-ms": "86400000"})),
            ("google", Raw({"error": {"details": [{"retryDelay": "86400s"}]}}, 429)),
            ("anthropic", None),
        ],
    )
    async def test_a_wait_beyond_the_time_budget_stops_the_run(
        self, server, start, provider, limit
    ):
        tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
        server.script(limit or Fail(429, headers={"Retry-After": tomorrow}))
        async with start(provider) as run:
            assert "told to wait 86" in await stop_message(run)
        assert len(server.calls) == 1

    async def test_a_rate_limit_that_never_lifts_stops_the_run(self, server, start):
        server.fault = lambda call: Fail(429, headers={"retry-after-ms": "1"})
        async with start() as run:
            assert "LLM_MAX_CONCURRENCY" in await stop_message(run)
        assert len(server.calls) == 9
        assert server.calls[-1].started - server.calls[-2].ended >= 0.002 * 2**6

    @pytest.mark.parametrize(
        ("odds", "fault"),
        [(0.2, Fail(429)), (0.1, Say(lambda right: right[:-9]))],
        ids=["429", "malformed"],
    )
    async def test_frequent_faults_lose_nothing(self, server, start, odds, fault):
        dice = random.Random(1)
        unlucky = {number for number in range(1, 400) if dice.random() < odds}
        server.fault = lambda call: fault if call.number in unlucky else None
        names = [f"P{number}" for number in range(60)]
        async with start(llm_max_concurrency=1) as run:
            assert [await run.ask(name) for name in names] == [person(name) for name in names]
        assert "retry" in statuses(run)
        assert run.missing == []

    async def test_one_unlucky_call_outlasts_any_streak_while_others_get_through(
        self, server, start
    ):
        server.fault = lambda call: Fail(429) if "Ada" in call.prompt.user and others else None
        others = [f"P{number}" for number in range(20)]

        async def work_through_the_others():
            while others:
                await run.ask(others[-1])
                others.pop()

        async with start(llm_max_concurrency=1) as run:
            ada, _ = await asyncio.gather(run.ask(), work_through_the_others())
        assert ada == person()
        assert statuses(run).count("retry") > 8

    @pytest.mark.parametrize(
        ("provider", "spent"),
        [
            ("openai", Fail(429, "You exceeded your current quota", "insufficient_quota")),
            ("openai", Fail(402, "Insufficient Balance")),
            ("openai", Fail(429, "Your account is not active", "billing_not_active")),
            ("anthropic", anthropic_error(429, "rate_limit_error", "enforced_spend_limit_reached")),
            ("google", Fail(429, "Your prepayment credits are depleted. Please go to AI Studio")),
            ("ollama", Fail(429, "you have reached your weekly usage limit")),
            ("anthropic", Fail(400, "Your credit balance is too low to access the API")),
            ("google", Raw({"error": {"details": [{"violations": [{"quotaId": "PerDay"}]}]}}, 429)),
        ],
    )
    async def test_spent_credit_stops_the_run_with_no_retry(self, server, start, provider, spent):
        server.script(spent)
        async with start(provider) as run:
            message = await stop_message(run)
            with pytest.raises(RunStopped):
                await run.ask("Bob")
        assert message.startswith(f"{provider}:{MODELS[provider]}")
        assert "add credit" in message
        assert len(server.calls) == 1

    async def test_the_word_quota_alone_is_a_passing_limit(self, server, start, provider):
        server.script(Fail(429, "You exceeded your current quota of requests per minute"))
        async with start(provider) as run:
            assert await run.ask() == person()

    async def test_server_errors_are_retried_by_the_gateway_alone(self, server, start, provider):
        in_200 = Raw({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}})
        server.script(Fail(529), Fail(500), Raw(b"<h1>Bad gateway</h1>", 502), Drop(), in_200)
        async with start(provider) as run:
            assert await run.ask() == person()
        assert statuses(run) == ["retry"] * 5 + ["success"]
        assert len(server.calls) == 6

    async def test_an_outage_that_lasts_stops_the_run(self, server, start):
        server.fault = lambda call: Fail(503, "Down for repairs")
        async with start() as run:
            assert "Down for repairs" in await stop_message(run)

    async def test_one_input_that_breaks_the_server_does_not_stop_the_run(self, server, start):
        server.fault = lambda call: Fail(500) if "Ada" in call.prompt.user else None
        async with start() as run:
            with pytest.raises(CallFailed):
                await run.ask()
            assert await run.ask("Bob") == person("Bob")

    async def test_a_server_that_is_not_running_is_named(self, server, start, provider):
        server.stop()
        async with start(provider) as run:
            assert f"{provider.upper()}_BASE_URL" in await stop_message(run)

    async def test_a_stalled_call_shows_progress_and_is_retried(
        self, server, start, monkeypatch, caplog
    ):
        monkeypatch.setattr(caller, "PROGRESS_SECONDS", 0.05)
        caplog.set_level(logging.INFO, "ayextractor")
        server.script(Stall())
        async with start(llm_timeout_seconds=0.7) as run:
            assert await run.ask() == person()
        assert "still waiting" in caplog.text
        assert run.records[0].usage_estimated

    async def test_a_server_that_always_stalls_is_said_to_time_out(self, server, start, provider):
        server.fault = lambda call: Stall()
        async with start(provider, llm_timeout_seconds=0.05) as run:
            message = await stop_message(run)
        assert "timed out" in message
        assert "LLM_TIMEOUT_SECONDS" in message


class TestRequests:
    @pytest.mark.parametrize(
        ("provider", "rejection"),
        [
            ("openai", Fail(400, "Too many tokens", "context_length_exceeded")),
            ("openai", Fail(400, "the request exceeds the available context size")),
            ("openai", Fail(413)),
            ("openai", Fail(429, "Request too large for gpt-4o on tokens per min")),
            ("anthropic", Fail(400, "prompt is too long: 210000 tokens > 200000 maximum")),
            ("google", Fail(400, "The input token count (9) exceeds the maximum number allowed")),
            ("ollama", Fail(500, "the input length exceeds the context length")),
        ],
    )
    async def test_a_prompt_that_is_too_long_is_never_sent_again(
        self, server, start, provider, rejection
    ):
        server.script(rejection)
        async with start(provider) as run:
            for _ in range(2):
                with pytest.raises(TooLong):
                    await run.ask()
        assert len(server.calls) == 1

    async def test_ollama_gets_a_context_that_fits_and_never_shrinks(self, server, start):
        async with start("ollama") as run:
            await run.ask(LONG_TEXT * 4)
            await run.ask()
        long, short = (call.body["options"]["num_ctx"] for call in server.calls)
        assert short == long > server.calls[0].prompt_tokens + 4096

    async def test_ollama_is_not_sent_what_its_model_cannot_hold(self, server, start):
        server.context_length = 2048
        async with start("ollama") as run:
            with pytest.raises(TooLong, match="2048"):
                await run.ask(LONG_TEXT)
            await run.ask()
        (options,) = (call.body["options"] for call in server.calls)
        assert options["num_predict"] < options["num_ctx"] == 2048

    @pytest.mark.parametrize("read", [512, 8192], ids=["far below", "fills the context"])
    async def test_a_prompt_that_ollama_cut_is_not_answered_from(self, server, start, read):
        server.script(Say(prompt_tokens=read))
        async with start("ollama") as run:
            with pytest.raises(TooLong, match=f"only {read} tokens"):
                await run.ask(LONG_TEXT)

    @pytest.mark.parametrize("read", [500, 2048])
    async def test_a_cut_is_noticed_through_ollamas_openai_endpoint_too(self, server, start, read):
        choices = [{"message": {"content": person().model_dump_json()}}]
        usage = {"prompt_tokens": read}
        server.script(Raw({"system_fingerprint": "fp_ollama", "choices": choices, "usage": usage}))
        async with start() as run:
            with pytest.raises(TooLong, match="the provider ollama"):
                await run.ask(LONG_TEXT)

    async def test_a_model_without_vision_is_sent_no_image(self, server, start):
        server.capabilities = ["completion"]
        async with start("ollama") as run:
            with pytest.raises(CallFailed, match="cannot read images"):
                await run.ask(images=(ImageInput(data=b"x", media_type="image/png"),))
        assert not any(call.prompt.images for call in server.calls)

    async def test_rejected_parameters_are_dropped_or_renamed_for_good(self, server, start, caplog):
        def reasoning_model(call):
            if "max_tokens" in call.body:
                return Fail(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
            if "temperature" in call.body:
                return Fail(400, "'temperature' does not support 0.2 with this model.")
            return None

        caplog.set_level(logging.INFO, "ayextractor")
        server.fault = reasoning_model
        async with start(llm_default_temperature=0.2) as run:
            await asyncio.gather(run.ask("Ada"), run.ask("Bob"))
            before = len(server.calls)
            await run.ask("Eve")
        assert len(server.calls) == before + 1
        assert server.calls[-1].body["max_completion_tokens"] == 4096
        assert caplog.text.count("rejects temperature") == 1

    @pytest.mark.parametrize(
        ("provider", "complaint"),
        [
            ("openai", "This response_format type is unavailable now"),
            ("anthropic", "This model does not support output_config.format"),
            ("google", "JSON mode is not enabled for this model"),
        ],
    )
    async def test_a_server_that_refuses_a_schema_is_given_it_in_words(
        self, server, start, provider, complaint
    ):
        server.fault = lambda call: Fail(400, complaint) if call.prompt.native_schema else None
        async with start(provider) as run:
            assert await run.ask() == person()
        assert server.calls[-1].prompt.schema["title"] == People.__name__

    async def test_any_other_rejection_loses_only_that_call(self, server, start, provider):
        odd = Fail(400, "Something is odd about max_tokens")
        server.fault = lambda call: odd if "Ada" in call.prompt.user else None
        async with start(provider) as run:
            await run.ask("Bob")
            with pytest.raises(CallFailed, match="Something is odd"):
                await run.ask()
            assert await run.ask("Eve") == person("Eve")
        assert sum("Ada" in call.prompt.user for call in server.calls) == 1

    async def test_a_rejection_of_every_call_stops_the_run(self, server, start, provider):
        server.fault = lambda call: Fail(400, "This organization has been disabled.")
        async with start(provider) as run:
            message = await stop_message(run)
        assert "has been disabled" in message
        assert "check your account" in message

    @pytest.mark.parametrize(
        ("provider", "bar"),
        [
            (
                "google",
                Raw({"error": {"message": "Location", "status": "FAILED_PRECONDITION"}}, 400),
            ),
            ("google", Raw({"candidates": [{"finishReason": "PUP_LIMITED_DISABLED"}]})),
            ("openai", Fail(403, "Not supported", "unsupported_country_region_territory")),
            ("anthropic", anthropic_error(400, "invalid_request_error", "organization_on_hold")),
        ],
    )
    async def test_a_barred_account_stops_the_run_at_once(self, server, start, provider, bar):
        server.script(bar)
        async with start(provider) as run:
            assert "not allowed for this account" in await stop_message(run)
        assert len(server.calls) == 1

    async def test_an_unknown_model_stops_the_run_and_names_its_setting(
        self, server, start, provider
    ):
        server.models.add("retired")
        server.script(Fail(404, "No such model"))
        async with start(provider, llm_phase_analysis=f"{provider}:retired") as run:
            message = await stop_message(run)
        assert f"{provider}:retired" in message
        assert "LLM_PHASE_ANALYSIS" in message
        assert len(server.calls) == 1

    @pytest.mark.parametrize(
        ("provider", "denial"),
        [
            ("openai", Fail(401, f"Incorrect key: {KEY}")),
            ("anthropic", Fail(403, f"{KEY} may not")),
            ("google", Fail(400, f"{KEY} is not valid", "API_KEY_INVALID")),
        ],
    )
    async def test_a_bad_key_stops_the_run_and_is_not_echoed(self, server, start, provider, denial):
        server.script(denial)
        async with start(provider) as run:
            message = await stop_message(run)
        assert f"{provider.upper()}_API_KEY" in message
        assert KEY not in message
