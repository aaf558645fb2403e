import asyncio
import json
import re
from unittest.mock import AsyncMock

import pytest

from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.server import batching, messages

pytestmark = pytest.mark.anyio


def pairs(response):
    assert response.status_code == 200
    return [
        [(triplet["target"]["text"], triplet["opinion"]["text"]) for triplet in record["triplets"]]
        for record in response.json()
    ]


async def test_texts_and_records_get_a_record_each(ask):
    response = await ask("Soup is cold", {"id": [7], "text": "😀 \ud83d tea"}, "")
    assert response.json()[0]["triplets"] == [
        {
            "target": {"text": "Soup", "start": 0, "end": 4},
            "opinion": {"text": "cold", "start": 8, "end": 12},
            "sentiment": "positive",
            "confidence": 0.75,
        }
    ]
    _, record, empty = response.json()
    assert (record["id"], record["text"]) == ([7], "😀 \ud83d tea")
    assert record["triplets"][0]["opinion"] == {"text": "tea", "start": 4, "end": 7}
    assert empty == {"text": "", "triplets": [], "targets": [], "opinions": []}
    assert (await ask()).json() == []


async def test_waiting_requests_share_a_batch_and_get_their_own_answers(ask, busy, model):
    async with busy():
        sent = [ask(f"soup{n} is hot{n}", f"tea{n} is cold{n}") for n in range(10)]
    for n, response in enumerate(await asyncio.gather(*sent)):
        assert pairs(response) == [[(f"soup{n}", f"hot{n}")], [(f"tea{n}", f"cold{n}")]]
    assert model.batches == [1, 20]


async def test_options_hold_for_their_own_request_only(ask, busy):
    options = [{}, {"threshold": 0.8}, {"targets": ["tea"]}, {"targets": ["soup"]}, {}]
    async with busy():
        sent = [ask("soup is hot", **option) for option in options]
    assert [len(pairs(response)[0]) for response in await asyncio.gather(*sent)] == [1, 0, 0, 1, 1]


async def test_a_failure_spares_its_batch_and_logs_no_text(ask, busy, caplog):
    async with busy():
        sent = [ask("soup is hot"), ask("secret BOOM"), ask("tea is cold")]
    before, failed, after = await asyncio.gather(*sent)
    assert (pairs(before), pairs(after)) == ([[("soup", "hot")]], [[("tea", "cold")]])
    assert failed.status_code == 500
    assert "RuntimeError" in caplog.text
    assert not re.search("secret|soup", caplog.text + failed.text)


async def test_short_requests_pass_a_long_one_even_when_its_queue_is_full(ask, busy):
    async with busy("WAIT" + " " * 5000):
        long = [ask("a" + " " * 900_000) for _ in range(5)]
        assert (await long[4]).status_code == 503  # four fit in 4,000,000 characters
        assert pairs(await ask("soup is hot")) == [[("soup", "hot")]]
        for request in long:
            request.cancel()


async def test_a_full_queue_gives_503_and_then_recovers(ask, busy, client):
    text = "a".ljust(batching.BATCH_SIZE - 40)  # 50 of these fill 200,000 characters
    async with busy():
        sent = [ask(text) for _ in range(52)]
        assert (await sent[-1]).headers["retry-after"] == "1"
        assert (await client.get("/health")).json() == {"status": "ok"}
    statuses = [response.status_code for response in await asyncio.gather(*sent)]
    assert statuses == [200] * 50 + [503] * 2
    assert (await ask(text)).status_code == 200


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"texts": ["secret', "not valid JSON"),
        (b'{"texts": ["secret \xff"]}', "not valid JSON"),
        pytest.param(b"[" * 100_000, "not valid JSON", id="deep"),
        (b'["secret"]', "the body: "),
        (b'{"text": "secret"}', "texts: Field required"),
        (b'{"texts": "secret"}', "texts: Input should be a valid list"),
        (b'{"texts": ["secret", 3]}', "texts.1: "),
        (b'{"texts": ["a", {"review": "secret"}]}', 'texts.1: the record has no "text"'),
        (b'{"texts": ["secret"], "threshold": NaN}', "threshold: "),
        (b'{"texts": ["secret"], "treshold": 1}', "treshold: "),
        (b'{"texts": ["secret"], "\\ud83d": 1}', "send JSON"),
        (b'{"texts": ["secret"], "targets": [""]}', "has 0 words"),
        (b'{"texts": ["secret"], "categories": "setup.cfg"}', "categories: give one of hotels"),
        (b'{"texts": ["secret"], "categories": ["a", "A"]}', "listed twice"),
        (b'{"texts": ["secret"], "categories": []}', "names no category"),
        (b'{"texts": ["secret"], "explicit_only": "no"}', "explicit_only: "),
    ],
)
async def test_a_malformed_body_gives_422(client, ask, caplog, body, cause):
    response = await client.post("/extract", content=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert "secret" not in caplog.text
    assert (await ask("soup")).status_code == 200


async def test_a_body_over_the_limit_gives_413_with_or_without_a_length(client):
    largest = json.dumps({"texts": ["soup"]}).encode().ljust(1_000_000)

    async def chunks():
        yield largest
        yield b" "

    for body in (largest + b" ", chunks()):
        response = await client.post("/extract", content=body)
        assert response.status_code == 413
        assert "1,000,000 bytes" in response.json()["detail"]
    assert (await client.post("/extract", content=largest)).status_code == 200


async def test_a_stalled_upload_gives_408(client, monkeypatch):
    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(messages, "UPLOAD_SECONDS", 0)
    assert (await client.post("/extract", content=stalled())).status_code == 408


async def test_the_schema_describes_the_request(client):
    operation = (await client.get("/openapi.json")).json()["paths"]["/extract"]["post"]
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    assert schema["required"] == ["texts"]
    assert set(operation["responses"]) == {"200", "408", "413", "422", "503"}
    assert (await client.get("/docs")).status_code == 404


async def test_the_page_highlights_a_text_and_keeps_it_text(client):
    assert not re.search("<script|https?:", (await client.get("/")).text)
    text = "Soup </textarea><script>alert($text)</script> cold"
    response = await client.post("/", data={"text": text})
    assert '<span class="t">Soup</span>' in response.text
    assert '<span class="o">cold</span>' in response.text
    assert "<script" not in response.text
    assert response.text.count("</textarea>") == 1
    assert "default-src 'none'" in response.headers["content-security-policy"]
    for form in ({"text": "a" * 10_001}, {"other": "a"}):
        assert (await client.post("/", data=form)).status_code == 422


async def test_a_users_own_keys_survive_and_null_is_an_empty_text(ask):
    own = {"targets": [{"q": 3}], "opinions": "many", "triplets": 3}
    record, empty = (await ask({"text": "Soup is cold"} | own, None)).json()
    assert {key: record[f"input_{key}"] for key in own} == own
    assert (empty["text"], empty["triplets"]) == ("", [])


async def test_requests_with_other_options_get_their_own_call(ask, busy, client, monkeypatch):
    calls, extract = [], Pipeline.extract

    def noting(pipeline, records, options):
        records = list(records)
        names = [category.name for category in options.categories or ()]
        calls.append((len(records), names, options.explicit_only))
        return extract(pipeline, records)

    monkeypatch.setattr(Pipeline, "extract", noting)
    tea, soup = {"categories": ["tea: green"]}, {"categories": ["soup"]}
    async with busy():
        sent = [ask("hot", **option) for option in (tea, tea, soup, {"explicit_only": True}, {})]
    await asyncio.gather(*sent)
    assert calls[1:] == [(2, ["tea"], False), (1, ["soup"], False), (1, [], True), (1, [], False)]
    form = {"text": "hot", "categories": "restaurants", "explicit_only": "on"}
    page = (await client.post("/", data=form)).text
    assert ("food" in calls[-1][1], calls[-1][2]) == (True, True)
    assert "<option selected>restaurants" in page
    assert '"explicit_only" checked' in page


async def ask_and_hang_up(app, texts, patience=None):
    messages = [{"type": "http.request", "body": json.dumps({"texts": texts}).encode()}]

    async def receive():
        if messages:
            return messages.pop()
        if patience:
            await asyncio.to_thread(patience.wait, 30)
        return {"type": "http.disconnect"}

    scope = {"type": "http", "method": "POST", "path": "/extract", "query_string": b""}
    await app(scope | {"headers": []}, receive, AsyncMock())


async def test_clients_that_hang_up_leave_neither_work_nor_a_full_queue(app, ask, busy, model):
    async with busy():
        for _ in range(60):  # 50 would fill the queue
            await ask_and_hang_up(app, ["a".ljust(batching.BATCH_SIZE - 40)])
        patient = ask("soup is hot")
    assert pairs(await patient) == [[("soup", "hot")]]
    assert model.batches == [1, 1]


async def test_a_long_request_stops_when_its_client_hangs_up(app, ask, model):
    await ask_and_hang_up(app, ["WAIT", *["soup is hot"] * 30_000], patience=model.stopped)
    model.released.set()
    assert pairs(await ask("soup is hot" + " " * 5000)) == [[("soup", "hot")]]
    assert sum(model.batches) < 10_000
