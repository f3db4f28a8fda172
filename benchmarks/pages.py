"""Response times of the review pages, and memory of exports, with a million results a run in PostgreSQL.

The two large runs are real ones whose rows are copied until there are a million. Each request asks for another
word, page or item, so that no cache of answers can serve it.
"""

import random
import time
from contextlib import closing
from itertools import cycle

import numpy as np
import psutil
import psycopg2

from benchmarks import inputs
from benchmarks.measuring import header, measuring, own_megabytes, row
from db import browsing, verdicts
from db.database import Database
from db.subjects import Subjects
from db.tables import RESULTS, jobs
from sensemill.review.verdicts import Verdict
from sensemill.runs import Request
from tests.servers import Postgres, Server

RESULTS_A_RUN = 1_000_000
WORDS, SAMPLED_WORDS, USES_A_WORD = 20_000, 20, 250
VERDICTS = 3000  # by each reviewer, in each large run
REVIEWERS = ("local", "reviewer 2", "reviewer 3")
REQUESTS = 40


def enlarge(url, run):
    """Copy a run's jobs and results. Each copy of a use gets a text of its own."""
    changed = {"position": f"position + copy * {run.total}", "text": "text || ' ' || copy"}
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        for table in (jobs, RESULTS[run.kind]):
            columns = ", ".join(changed.get(name, f'"{name}"') for name in table.c.keys())  # noqa: SIM118
            names = ", ".join(f'"{column.name}"' for column in table.c)
            cursor.execute(
                f"INSERT INTO {table.name} ({names}) SELECT {columns} FROM generate_series(1, %s) copy, "
                f"{table.name} WHERE run_id = %s ORDER BY copy, position",
                (RESULTS_A_RUN // run.total - 1, run.id),
            )
            cursor.execute(f"ANALYZE {table.name}")
        total = RESULTS_A_RUN // run.total * run.total
        cursor.execute(
            "UPDATE run_languages SET total = %s, done = %s WHERE run_id = %s", (total, total, run.id)
        )


def add_verdicts(database, run):
    """Reviewers who follow the machine nine times in ten."""
    subject, (part,) = Subjects(run), run.languages
    (lexicon,) = part.resources["lexicon"]
    shared = {"run": run.id, "naming": part.naming, "lexicon": lexicon, "inventory": lexicon}
    with database.write() as connection:
        rows = browsing.rows(connection, run.kind, run.id, range(VERDICTS))
        for reviewer in REVIEWERS:
            given = [
                Verdict(subject.kind, "en", own.word, answer, reviewer, subject=subject(own), **shared)
                for own in rows
                for answer in [own.sense if random.random() < 0.9 else "unlisted"]
            ]
            verdicts.add(connection, given)
        connection.exec_driver_sql("ANALYZE verdicts")


def exports(server, small, large):
    header("export with verdicts", "rows", "seconds", "growth of the server's memory, MB")
    process = psutil.Process(server.popen.pid)
    for format, runs in {"tsv": (small, large), "parquet": (small, large), "xlsx": (small,)}.items():
        for run in runs:
            before = own_megabytes(process)
            with measuring(process.pid) as taken:
                for _ in server.client.export(run.id, format, verdicts=True):
                    pass
            row(format, f"{run.total:,}", f"{taken.seconds:.1f}", f"{taken.megabytes - before:.0f}")


def indexing(server, runs):
    header(
        "first visit to a run",
        "first page, ms",
        "search is ready after, s",
        "pages meanwhile: 95th percentile, ms",
    )
    for run in runs:
        began = time.perf_counter()
        server.http.get(f"/desk/runs/{run.id}").raise_for_status()
        first, meanwhile = time.perf_counter() - began, []
        while server.http.get(f"/desk/runs/{run.id}/progress").status_code != 205:
            meanwhile.append(timed(lambda run=run: server.http.get(f"/desk/runs/{run.id}")))
            time.sleep(0.2)
        ready, slow = time.perf_counter() - began, np.percentile(meanwhile, 95)
        row(f"{run.kind}, {run.total:,} results", f"{1000 * first:.0f}", f"{ready:.1f}", f"{slow:.0f}")


def pages(server, usual, uses, links, findings, ambiguous, sampled):
    get, post = server.http.get, server.http.post
    word, used = cycle(ambiguous).__next__, cycle(sampled).__next__
    big, scored = f"/desk/runs/{usual.id}", f"/desk/runs/{uses.id}"
    unjudged = (
        job for job in range(VERDICTS, uses.total, 97) if server.client.job(uses.id, job).rows[0]["sense"]
    )
    unjudged = iter([next(unjudged) for _ in range(2 * REQUESTS + 2)])
    rows = [own["job"] for own in server.client.rows(findings.id) if own["status"] == "ok"]
    linked = sorted({own["job"] for own in server.client.rows(links.id) if own["status"] == "ok"})

    def judge(path, job, answer="unlisted"):
        return post(f"{path}/review", data={"job": job, "row": 0, "answer": answer}, follow_redirects=True)

    def results(path, **query):
        return lambda: get(path, params={"start": random.randrange(5000), **query})

    def changed_report():
        server.client.desk.judge(uses.id, next(unjudged), "unlisted")
        time.sleep(0.2)
        return lambda: get(f"{scored}/report", params={"seen": "old"})

    state = get(f"{scored}/report").text.partition("seen=")[2].partition('"')[0]
    asked = {
        "poll of the report, unchanged": lambda: get(f"{scored}/report", params={"seen": state}),
        "report": lambda: get(f"{scored}/report"),
        "poll of a run": lambda: get(f"{big}/progress"),
        "poll of a run, API": lambda: get(f"/runs/{usual.id}"),
        "front page": lambda: get("/"),
        "look-up": lambda: get("/desk/lookup", params={"word": word()}),
        "list of runs": lambda: get("/desk/runs"),
        "new run": lambda: get("/desk/new"),
        "preview of 1,000 words": lambda: post("/desk/new/preview", data={"text": "\n".join(ambiguous)}),
        "resources": lambda: get("/desk/resources"),
        "evaluate": lambda: get("/desk/evaluate"),
        "failures": lambda: get(f"{big}/failures"),
        "export": lambda: get(f"{big}/export"),
        "results, any page": lambda: get(big, params={"start": random.randrange(usual.total)}),
        "results, search": lambda: get(big, params={"q": word()[:3]}),
        "results, least certain first": results(big, sort="doubt"),
        "results, not the first sense, alphabetical": results(big, show="disagrees", sort="word"),
        "results, reviewers differ": results(big, judged="conflict"),
        "uses, likeliest unlisted first": results(scored, sort="weight"),
        "links": lambda: get(f"/desk/runs/{links.id}", params={"start": random.randrange(500)}),
        "findings": lambda: get(f"/desk/runs/{findings.id}"),
        "word, usual sense": lambda: get("/desk/word", params={"word": word(), "run": usual.id}),
        "word, links and concordance": lambda: get("/desk/word", params={"word": word(), "run": links.id}),
        "word, scored uses": lambda: get("/desk/word", params={"word": used(), "run": uses.id}),
        "word, two runs": lambda: get(
            "/desk/word", params={"word": word(), "run": usual.id, "beside": links.id}
        ),
        "verdict and next usual sense": lambda: judge(big, random.randrange(usual.total)),
        "verdict and next use": lambda: judge(scored, next(unjudged)),
        "verdict and next link": lambda: judge(f"/desk/runs/{links.id}", random.choice(linked)),
        "verdict and next finding": lambda: judge(f"/desk/runs/{findings.id}", random.choice(rows), "rejected"),
        "verdicts and agreement": lambda: get("/desk/verdicts"),
    }
    header("page", "first request, ms", "median, ms", "95th percentile, ms")
    for name, request in asked.items():
        show(name, [timed(request) for _ in range(REQUESTS + 1)])
    show("poll of the report, after a verdict", [timed(changed_report()) for _ in range(REQUESTS + 1)])


def timed(request):
    began = time.perf_counter()
    request().raise_for_status()
    return 1000 * (time.perf_counter() - began)


def show(name, times):
    row(name, *(f"{figure:.0f}" for figure in (times[0], *np.percentile(times[1:], [50, 95]))))


def measure(server, url):
    client, lexicon, model = server.client, inputs.lexicon("en"), inputs.model("en")
    entries = lexicon.words()
    ambiguous = [word for word, senses in zip(entries, lexicon.senses.lengths, strict=True) if senses > 2]
    frequent = (
        model.frequencies[ids := model.find(word.word for word in ambiguous)] * (ids >= 0) > 2 * USES_A_WORD
    )
    common = random.sample([word for word, often in zip(ambiguous, frequent, strict=True) if often], 1000)
    words, names = [*common, *random.sample(entries, WORDS - len(common))], list({w.word: 0 for w in common})
    sampled = names[:SAMPLED_WORDS]
    started = [
        client.submit(words),
        client.submit(words),
        client.desk.sample(Request(model=["en"], encoder=["none"]), sampled, USES_A_WORD, 1),
        client.submit(names, kind="link", model="en", encoder="none"),
        client.submit(names[:300], kind="discover", model="en", encoder="none"),
    ]
    small, usual, uses, links, findings = (client.wait(run.id) for run in started)
    for run in (usual, uses):
        enlarge(url, run)
        add_verdicts(Database(url), run)
    usual, uses = client.run(usual.id), client.run(uses.id)
    exports(server, small, usual)
    indexing(server, [usual, uses])
    pages(server, usual, uses, links, findings, names, sampled)


def main():
    random.seed(1)
    postgres = Postgres("fsync=off", "max_wal_size=8GB")
    server = Server(database_url=(url := postgres.new_database()))
    try:
        measure(server, url)
    finally:
        server.kill()
        postgres.remove()


if __name__ == "__main__":
    main()
