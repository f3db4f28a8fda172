from tests.pages.helpers import finished, records, request, table, uses
from tests.servers import command


def test_the_command_works_here_and_through_a_server(server, settings, tmp_path):
    def here(*arguments):
        return command(*arguments, database_url=settings.database_url).stdout

    def there(*arguments):
        return command(*arguments, "--server", server.url).stdout

    labels, resources = tmp_path / "labels.tsv", ["--lexicon=desk-lexicon", "--model=desk-model"]
    labels.write_text(table(uses("bank", "river", 2, "unlisted"), uses("bank", "money", 2, "bank.money")))
    run = there("verdicts", "import", labels, "--reviewer=reviewer 1", *resources).strip()
    labels.write_text(labels.read_text().replace("unlisted", "bank.money", 1))
    here("verdicts", "import", labels, "--reviewer=reviewer 2", resources[0])
    server.client.desk.judge(
        finished(server.client, request("discover"), "bank"), 0, "accepted", gloss="a shore"
    )
    exported = here("runs", "export", run, "--verdicts")
    assert "conflict\treviewer 1: unlisted; reviewer 2: bank.money" in exported
    assert exported == there("runs", "export", run, "--verdicts")
    assert "a shore" in here("verdicts", "export", "--kind=finding")
    assert "use\treviewer 1\treviewer 2\t4\t0.75\t0.5" in there("verdicts", "agreement")
    assert "reviewer 2\tbank.money" in there("verdicts", "conflicts")
    assert "<Definition>a shore</Definition>" in there("verdicts", "senses")
    sample = there("verdicts", "sample", "bank", "rock", "--size=3", *resources)
    assert (
        sorted(row["word"] for row in records(server.client.export(int(sample)))) == ["bank"] * 3 + ["rock"] * 3
    )
