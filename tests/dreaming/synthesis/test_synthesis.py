import pytest

from dreaming.synthesis import (
    CitedSentence,
    Fact,
    Relation,
    Synthesis,
    synthesis_signature,
    synthesise,
)
from kb.models.gateway import ModelCall
from tests.model_server import completion, data_of, error

FACTS = [
    Fact("Since the spring, the Ledger records every payment as two entries.", "Architecture"),
    Fact("The Ledger depends on the Outbox for delivery.", "Webhooks"),
    Fact("The Ledger never calls Checkout.", "Boundaries"),
]


@pytest.fixture
def run(space):
    return lambda: synthesise(
        space=space, name="Ledger", facts=FACTS, related=["Outbox", "Checkout"]
    )


def reply(sentences=(), relations=()):
    def cited(number, **rest):
        return {"source": number, "quote": FACTS[number - 1].text, **rest}

    return completion(
        {
            "sentences": [cited(number, text=text) for number, text in sentences],
            "relations": [cited(number, type=kind, name=name) for number, kind, name in relations],
        }
    )


def test_without_a_model_there_is_nothing(run):
    assert (run(), synthesis_signature()) == (Synthesis(), "")
    assert not ModelCall.objects.exists()


def test_it_keeps_the_sentences_that_hold_and_add_something(model, run, space):
    space.dreaming_brief = "Money matters."
    good = "The Ledger records each payment as two entries."
    model.will(reply([(1, good), (2, FACTS[1].text), (3, "The Ledger calls Checkout.")]))

    assert run().sentences == (CitedSentence(good, 0, FACTS[0].text),)
    assert data_of(model.requests[0])["brief"] == "Money matters."
    assert ModelCall.objects.values_list("kept", "dropped").get() == (1, 2)


def test_a_relation_needs_its_words_between_the_two_names(model, run):
    wrong = [(2, "replaces", "Outbox"), (3, "uses", "Checkout"), (2, "depends on", "Checkout")]
    model.will(
        reply(relations=[*wrong, (2, "depends on", "delivery"), (2, "depends on", "outbox")])
    )

    assert run().relations == (Relation("Outbox", "depends on", 1, FACTS[1].text),)


@pytest.mark.parametrize(("failure", "is_final"), [(error(503), False), (completion("Hi"), True)])
def test_a_failure_gives_nothing_and_says_whether_to_try_again(model, run, failure, is_final):
    model.will(failure)
    assert run() == Synthesis(is_final=is_final)
