"""Whether recall finds the right memory, keeps quiet when there is none, and is quick."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from agents.features.memory import entries
from agents.features.memory.entries import Database
from agents.features.memory.feature import MemoryFeature
from agents.language import words
from app.bench.report import Report
from app.bench.requests import rows
from app.bench.scratch import Scratch, fill, scratch, word

CONVERSATIONS = "memory_locomo/conversations.json"
_TOP = 5
_FUSED = 60
_UNANSWERABLE = 5
_QUERIES = 200


def _bm25(question: str, limit: int, db: Database) -> list[int]:
    query = " OR ".join(map(entries.quoted, words.words(question)))
    sql = "SELECT rowid FROM memory_words WHERE memory_words MATCH ? ORDER BY rank LIMIT ?"
    return [number for (number,) in db.execute(sql, (query, limit))]


def _read(sample: dict[str, Any]) -> tuple[list[str], list[tuple[str, set[int]]]]:
    """The turns, and each question with the positions of its evidence."""
    whole = sample["conversation"]
    sessions = sorted((key for key in whole if re.fullmatch(r"session_\d+", key)), key=lambda key: int(key[8:]))
    turns = [turn for key in sessions for turn in whole[key]]
    at = {turn["dia_id"]: index for index, turn in enumerate(turns)}
    questions = [
        (
            words.one_line(each["question"]),
            {at[e] for e in re.findall(r"D\d+:\d+", str(each["evidence"])) if e in at},
        )
        for each in sample["qa"]
        if each["category"] != _UNANSWERABLE
    ]
    texts = [words.one_line(f"{turn['speaker']}: {turn['text']}") for turn in turns]
    return texts, [(question, evidence) for question, evidence in questions if evidence]


def quality(report: Report, data: Path) -> None:
    samples = json.loads((data / CONVERSATIONS).read_text(encoding="utf-8"))
    unrelated = [row["text"] for row in rows(data / "intents_clinc150/val.jsonl")]
    total: Counter[str] = Counter()
    for index, (turns, questions) in enumerate(map(_read, samples)):
        with scratch() as own:
            ids = [line["id"] for line in own.command("memory", "add", lines=turns)]
            found = own.command("memory", "search", "--limit", str(_TOP), lines=[text for text, _ in questions])
            asked = [(text, {ids[at] for at in evidence}) for text, evidence in questions]
            total += asyncio.run(_compare(own, asked, unrelated[index :: len(samples)]))
            for line, (_, evidence) in zip(found, asked, strict=True):
                total["ours"] += any(hit["id"] in evidence for hit in line["hits"])
    report.heading("LoCoMo: an evidence turn is in the top five")
    report.share("Warden", total["ours"], total["asked"], least=70)
    report.share("BM25", total["bm25"], total["asked"])
    report.share("BM25 and meaning, fused by rank", total["fused"], total["asked"])
    report.heading("A turn is given memories")
    report.share("unrelated requests", total["intruded"], len(unrelated), most=10)
    report.share("LoCoMo's questions", total["given"], total["asked"])


async def _compare(own: Scratch, asked: Sequence[tuple[str, set[int]]], unrelated: Sequence[str]) -> Counter[str]:
    """Counts the hits of the two baseline searches, and how often a turn is given memories."""
    count = Counter(asked=len(asked))
    async with own.opened() as core:
        stored = await core.records.store.rows("SELECT id, vector FROM memories")
        vectors = np.array([np.frombuffer(row["vector"], np.int8) for row in stored], np.float32)
        embed = core.sentence_model.embedder()
        assert embed
        for question, evidence in asked:
            by_words = await core.records.store.run(partial(_bm25, question, len(stored)))
            by_meaning = [stored[at]["id"] for at in np.argsort(-(vectors @ embed([question])[0]))]
            fused: dict[int, float] = {}
            for rank, number in (*enumerate(by_words, 1), *enumerate(by_meaning, 1)):
                fused[number] = fused.get(number, 0) + 1 / (_FUSED + rank)
            count["bm25"] += bool(evidence & {*by_words[:_TOP]})
            count["fused"] += bool(evidence & {*sorted(fused, key=lambda each: -fused[each])[:_TOP]})
            count["given"] += bool(await core.features.of(MemoryFeature).memory.recall(question, 0))
        for request in unrelated:
            count["intruded"] += bool(await core.features.of(MemoryFeature).memory.recall(request, 0))
    return count


def _sentences(count: int, length: int, random: np.random.Generator) -> list[str]:
    """Sentences of made-up words that are as unevenly common as real ones."""
    vocabulary = np.array(["the", "and", "with", *map(word, range(20_000))])
    odds = 1 / np.arange(1, len(vocabulary) + 1)
    return [" ".join(each) for each in random.choice(vocabulary, (count, length), p=odds / odds.sum())]


async def speed(report: Report) -> None:
    random = np.random.default_rng(1)
    stored = 0
    report.heading(f"A turn's recall, the query's embedding included; {_QUERIES} queries")
    with scratch() as own:
        async with own.opened() as core:
            for size, most in ((10_000, 50), (100_000, 150)):
                await fill(core, _sentences(size - stored, 24, random))
                stored = size
                started = time.perf_counter()
                await core.features.of(MemoryFeature).memory.search.prepare()
                loaded = time.perf_counter() - started
                await core.features.of(MemoryFeature).memory.recall("ready", 0)
                times = []
                for query in _sentences(_QUERIES, 7, random):
                    started = time.perf_counter()
                    await core.features.of(MemoryFeature).memory.recall(query, 0)
                    between = time.perf_counter()
                    await core.records.store.run(partial(_bm25, query, _TOP))
                    times.append((1000 * (between - started), 1000 * (time.perf_counter() - between)))
                for name, share in (("median", 50), ("p95", 95)):
                    ours, bare = np.percentile(times, share, axis=0).tolist()
                    report.row(
                        f"{size:,} memories, {name}",
                        ours,
                        "ms",
                        stock=bare,
                        target=f"under {most} ms",
                        met=ours < most,
                    )
                report.row("  loading the index, once", loaded, "s")
