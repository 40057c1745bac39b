"""The exact learners and the auditor, from Python."""

import json
from itertools import cycle

import pytest
import tellset
from command import run
from tellset.exact import Pattern, PatternLearner, common, learn_pattern
from tellset.lab import audit


@pytest.mark.parametrize(
    "learner", ["lwa", "angluin", "shinohara", "one-variable", "club"]
)
def test_a_learner_gives_the_commands_pattern(learner):
    words = ["a-a", "b-b", "cd-cd"]
    arguments = ["pattern", "--learner", learner, "--format", "json"]
    shown = json.loads(run(*arguments, input="\n".join(words).encode()).stdout)
    found = learn_pattern(words, learner=learner)
    assert (found.pattern, found.guarantee) == (shown["pattern"], shown["guarantee"])
    stepwise = PatternLearner(learner=learner)
    assert stepwise.guess() is None
    assert sum(map(stepwise.learn, words)) == found.mind_changes + 1
    assert stepwise.report() == found


def test_a_stop_rule_ends_endless_words():
    words = Pattern("0 x0 1 x1 x0").generate(5000, seed=1)
    found = learn_pattern(cycle(words), alpha=0.5, beta=0.5)
    assert found.stopped and found.pattern == "0 x0 1 x1 x0" and found.examples < 5000


def test_no_words_are_refused():
    with pytest.raises(tellset.InputError, match="no words"):
        learn_pattern([])


def test_an_exhausted_budget_is_no_answer():
    with pytest.raises(tellset.InputError, match="budget"):
        Pattern("x0 x1 x2 x0 x2 x1").match("ab" * 40 + "cd", budget=10)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: PatternLearner(learner="best"), "choose from"),
        (lambda: PatternLearner(epsilon=7), "epsilon"),
        (lambda: PatternLearner(alfa=0.5), "alfa"),
        (lambda: common(["a", "1"], where="a=1", label="a"), "not both"),
        (lambda: audit("best"), "choose from"),
        (lambda: audit(Keeper()), "words"),
        (lambda: audit(Keeper(), ["a"]).passes("nice"), "choose from"),
    ],
)
def test_a_wrong_argument_is_named(call, words):
    with pytest.raises(tellset.SettingError, match=words):
        call()


class Keeper:
    """Guesses the words that it has seen."""

    def __init__(self):
        self.seen = set()

    def learn(self, word):
        self.seen.add(word)

    def guess(self):
        return self.seen or None

    def covers(self, word):
        return word in self.seen

    def state(self):
        return self.seen

    def memory(self):
        return self.seen


class Forgetter(Keeper):
    def learn(self, word):
        self.seen = {word}


def test_the_auditor_passes_a_sound_learner_and_catches_a_broken_one():
    learner, words = Keeper(), ["a", "b", "c"]
    report = audit(learner, words, targets=[["a"], ["a", "b"], words])
    for criterion in (
        "learns",
        "consistent",
        "set-driven",
        "strongly-monotonic",
        "memory",
    ):
        assert report.passes(criterion)
    assert not audit(learner, words, memory="2").passes("memory")
    assert learner.seen == set()
    fault = audit(Forgetter(), words).criteria["consistent"].counterexample
    assert (fault.text, fault.word) == (("a", "b"), "a")


def test_an_informants_non_words_reach_the_learner():
    class Gullible(Keeper):
        learn_negative = Keeper.learn

    assert audit(Keeper(), ["a", "b"], informant=True).passes("consistent")
    assert not audit(Gullible(), ["a", "b"], informant=True).passes("consistent")


def test_a_learners_exception_comes_through():
    class Broken(Keeper):
        def learn(self, word):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError) as raised:
        audit(Broken(), ["a"])
    assert raised.value.__notes__ == ['the learner failed on "a"']


def test_a_named_learner_gets_the_commands_verdicts():
    shown = json.loads(
        run("lab", "audit", "lwa", "--budget", "500", "--format", "json").stdout
    )
    found = audit("lwa", budget=500).criteria
    assert {name: each.verdict for name, each in found.items()} == {
        name: each["verdict"] for name, each in shown["criteria"].items()
    }
