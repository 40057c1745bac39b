"""Which statements a simulated run prints."""

import re
from dataclasses import replace
from random import Random

from .programs import Format, Hole, Program, Statement, text_of
from .values import Values

# A program has far more statements for failures than a run of it prints.
CHANCE_TO_RUN = {"warn": 0.3, "error": 0.15, "fatal": 0.05}


def neighbouring_statements(
    random: Random, program: Program, count: int
) -> list[Statement]:
    """Runs of statements as they follow each other in the source, so that twins are real ones."""
    chosen: dict[str, Statement] = {}
    for _ in range(count):
        start = random.randrange(len(program.statements))
        for statement in program.statements[start : start + random.randint(2, 30)]:
            if len(chosen) < count and random.random() < CHANCE_TO_RUN.get(
                statement.level, 0.75
            ):
                chosen.setdefault(
                    " ".join(text_of(statement.parts, "0").split()), statement
                )
    return list(chosen.values()) or program.statements[:1]


def settings_report(values: Values, file: str) -> list[Statement]:
    """The lines in which many programs list their settings as they start, a statement for each."""
    random = values.random
    names = random.choice([values.own_words, values.phrases])
    prefix = random.choice(
        ["", "", "  ", values.noun().title() + ".", values.noun() + "."]
    )
    sign = random.choice([": ", ": ", ": ", " = ", " : "])
    chosen = sorted(set(random.choices(names, k=random.randint(4, 70))))
    return [
        Statement(
            file,
            "info",
            (
                prefix + name + sign,
                Hole(random.choice(["size", "size", "enabled", "mode", name]), "s"),
            ),
        )
        for name in chosen
    ]


def word_salad(values: Values) -> list[Statement]:
    """Unrelated statements from one vocabulary, as in a log of very many programs in any language."""
    random, count = values.random, int(30 * 100 ** values.random.random())
    word = values.one_of((1, values.noun), (2, values.made_up_word))
    words = [word() + " " for _ in range(int(count * random.uniform(0.15, 2)) + 30)]
    keys = [
        random.choice(["", "", "id=", values.noun() + "="])
        for _ in range(random.randrange(3))
    ]
    statements = []
    for _ in range(count):
        parts: list[str | Hole] = [*random.choices(words, k=random.randint(3, 9))]
        for key in keys:
            at = random.choice(
                [
                    at
                    for at in range(len(parts) + 1)
                    if at == 0 or str(parts[at - 1]).endswith(" ")
                ]
            )
            parts[at:at] = [key, Hole("count", "d"), " "]
        statements.append(Statement("main.c", "info", tuple(parts)))
    return statements


def with_subjects(values: Values, statements: list[Statement]) -> list[Statement]:
    """Many programs begin their messages with what these are about. That is no part of the header."""
    random, key = values.random, values.noun()
    name, number = (
        Hole(random.choice(["name", "path", "addr", "id", "host"]), "s"),
        Hole("id", "d"),
    )
    subject: Format = random.choice(
        [
            (name, ": "),
            (name, ": "),
            (name, " "),
            ("[", name, "] "),
            (f"{key}=", number, " "),
            (f"[{key} ", number, "] "),
            (f"{key} ", name, ": "),
            (name, "(", number, ") "),
        ]
    )
    share = random.uniform(0.1, 0.85)
    return [
        replace(each, parts=subject + each.parts) if random.random() < share else each
        for each in statements
    ]


def with_topics(values: Values, statements: list[Statement]) -> list[Statement]:
    """Some statements begin with the same few words and a colon, as one with a cause at its end does."""
    random = values.random
    for _ in range(random.randint(1, 4)):
        topic, start = (
            random.choice(values.phrases) + ": ",
            random.randrange(len(statements)),
        )
        end = start + random.randint(2, 10)
        topical = [
            replace(each, parts=(topic, *each.parts)) for each in statements[start:end]
        ]
        statements = statements[:start] + topical + statements[end:]
    return statements


def with_twins(values: Values, statements: list[Statement]) -> list[Statement]:
    """Programs say the same of two events or things in many statements: `sent`, `received`."""
    random, twins = values.random, values.stock.twins
    words = [
        word
        for each in statements
        for word in re.findall(r"[A-Za-z]+", text_of(each.parts, " "))
        if word in twins
    ]
    for word in random.sample(words, min(len(words), random.randint(1, 6))):
        pattern, added = re.compile(rf"\b{word}\b"), []
        for twin in random.choices(twins[word], k=random.choice([1, 1, 1, 2, 3])):
            for each in statements:
                parts = tuple(
                    pattern.sub(twin, part) if isinstance(part, str) else part
                    for part in each.parts
                )
                if parts != each.parts and random.random() < 0.8:
                    added.append(replace(each, parts=parts))
        statements = statements + added[:25]
    return statements


def with_directions(values: Values, statements: list[Statement]) -> list[Statement]:
    """Some statements begin with each of two verbs that other programs use as twins."""
    random = values.random
    verb = random.choice(values.stock.twin_verbs)
    verbs = [verb, random.choice(values.stock.twins[verb])]
    short = [
        each
        for each in statements
        if len(text_of(each.parts, "")) < 40 and isinstance(each.parts[0], str)
    ]
    return statements + [
        replace(each, parts=(verb + " " + str(each.parts[0]).lower(), *each.parts[1:]))
        for each in short[: random.randint(2, 25)]
        for verb in verbs
    ]


def with_commands(values: Values, statements: list[Statement]) -> list[Statement]:
    """A protocol's commands each have a statement, which begin alike and often end alike."""
    random = values.random
    names = [
        word.upper()
        for word in values.own_words + values.nouns[:30]
        if word.isalpha() and len(word) < 11
    ]
    start: Format = random.choice(
        [
            (),
            (random.choice(values.stock.twin_verbs) + " ",),
            (f"{values.noun()}=", Hole("id", "d"), " "),
        ]
    )
    shared: Format = random.choice(
        [(), (random.choice([" from ", " to ", " for ", " "]), Hole("name", "s"))]
    )
    key = values.noun()
    ends: list[Format] = [
        (),
        (),
        (f" {key}=", Hole(key, "s")),
        *((f" ({values.noun()} ", Hole("id", "d"), ")") for _ in range(2)),
        *((f" {values.noun()}=", Hole("size", "d")) for _ in range(2)),
    ]
    chosen = random.choices(names, k=random.randint(3, 12))
    return statements + [
        replace(
            statements[0], parts=(*start, name, *shared, *random.choice(ends)), keys=()
        )
        for name in chosen
    ]


def terse_statements(values: Values) -> list[Statement]:
    """A word or two, and then columns of values."""
    random = values.random
    holes = [
        Hole(name, "s")
        for name in random.choices(
            ["package", "name", "version", "path", "size", "state", "addr", "user"],
            k=random.randint(2, 4),
        )
    ]
    verbs = [
        verb.lower() for verb in random.sample(values.stock.twin_verbs, 3)
    ] + random.sample(values.nouns, 3)
    return [
        Statement(
            "main.c",
            "info",
            (
                verb,
                *(
                    part
                    for hole in holes[random.random() < 0.3 :]
                    for part in (" ", hole)
                ),
            ),
        )
        for verb in random.sample(verbs, random.randint(1, 6))
    ]


def sentences(values: Values) -> list[Statement]:
    """Who did what to whom."""
    random, person = values.random, Hole("person", "s")
    links = [" to ", " from ", " with ", " for ", " in ", " and ", " as "]
    return [
        Statement(
            "main.c",
            "info",
            (
                person,
                f" {verb} ",
                person,
                *random.choice([(), (random.choice(links), person)]),
            ),
        )
        for verb in random.sample(values.verbs, random.randint(1, 4))
    ]


def in_another_trade(values: Values, statements: list[Statement]) -> list[Statement]:
    """The same statements with some everyday words, which a shop's or a bank's log has and a server's lacks."""
    random, words = values.random, dict[str, str]()
    share = random.uniform(0.1, 0.5)

    def other(found: re.Match[str]) -> str:
        is_kept = found[0].endswith(("ed", "ing")) or random.random() > share
        return words.setdefault(
            found[0],
            found[0] if is_kept else random.choice(values.nouns + values.verbs),
        )

    return [
        replace(
            each,
            parts=tuple(
                re.sub(r"\b[a-z]{5,}\b", other, part) if isinstance(part, str) else part
                for part in each.parts
            ),
        )
        for each in statements
    ]


def about_people(values: Values, statement: Statement) -> Statement:
    """The statement with names for its values, and at times with what someone typed at its end."""
    random = values.random
    parts = [
        replace(part, name="person")
        if isinstance(part, Hole) and part.spec == "s" and random.random() < 0.7
        else part
        for part in statement.parts
    ]
    if isinstance(parts[-1], Hole) and random.random() < 0.6:
        parts[-1] = Hole("prose", "s")
    return replace(statement, parts=tuple(parts))


def distinct(statements: list[Statement]) -> list[Statement]:
    return list(
        {
            " ".join(text_of(each.parts, "0").split()): each for each in statements
        }.values()
    )


def few_statements(values: Values) -> list[Statement]:
    random, count = values.random, int(16 ** values.random.random())
    if random.random() < 0.2:
        return distinct(random.choice([terse_statements, sentences])(values))
    statements = neighbouring_statements(random, values.program, 3 * count)
    statements.sort(key=lambda each: len(each.parts) == 1 and random.random() < 0.8)
    statements = [
        about_people(values, each) if random.random() < 0.3 else each
        for each in statements[:count]
    ]
    for chance, change in [(0.4, with_twins), (0.4, in_another_trade)]:
        if random.random() < chance:
            statements = change(values, statements)
    return distinct(statements)


def many_statements(values: Values) -> list[Statement]:
    random = values.random
    statements = neighbouring_statements(
        random,
        values.program,
        int(random.choice([2, 20, 20, 40]) * 8 ** random.random()),
    )
    if random.random() < 0.012:
        return distinct(word_salad(values))
    if random.random() < 0.12 and len(statements) > 20:
        statements += settings_report(values, statements[0].file)
    for chance, change in [
        (0.4, with_twins),
        (0.1, with_directions),
        (0.15, with_commands),
        (0.2, with_subjects),
        (0.25, with_topics),
        (0.15, in_another_trade),
    ]:
        if random.random() < chance:
            statements = change(values, statements)
    return distinct(statements)
