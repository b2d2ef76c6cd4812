import pytest

from dreaming.entities.sections import parts_of, without_citations

TOP = "Redis is a store.[^1]\n\n"
FACTS = "## Facts\n\n- Redis is quick.[^2]\n\n"
RELATED = "## Related\n\n- [[Celery]]\n  - Celery needs Redis.[^3]\n\n"
NOTES = [f'[^{n}]: [[Note {n}]] "Words."\n' for n in (1, 2, 3)]
PAGE = TOP + FACTS + RELATED + "".join(NOTES)


@pytest.mark.parametrize(
    "own",
    [
        "## Ours\n\nAsk us.",
        "## Ours\n\n### Facts\n\n```\n## Facts\n```",
        '## Ours\n\nAsk us.[^4]\n\n[^4]: [[Rota]] "Ask."',
    ],
)
@pytest.mark.parametrize("before", ["## Facts", "[^1]: ", None])
def test_a_section_is_a_persons_wherever_it_stands(own, before):
    body = PAGE.replace(before, f"{own}\n\n{before}") if before else f"{PAGE}\n{own}\n"

    for parts in (parts_of(body), parts_of(body.replace("\n", "\r\n"))):
        assert (parts.generated, parts.own) == (parts_of(PAGE).generated, own)


def test_a_generated_footnote_that_a_person_cites_stays_with_their_text():
    parts = parts_of(f"{PAGE}\nSo we say.[^2]\n")

    assert (parts.own_labels, NOTES[1].strip() in parts.own) == ({"2"}, True)


def test_taking_out_a_sentence_takes_out_what_it_leaves_empty():
    assert without_citations(PAGE, {"3"}) == TOP + FACTS + "".join(NOTES[:2])
    assert without_citations(PAGE, {"2"}) == TOP + RELATED + NOTES[0] + NOTES[2]
