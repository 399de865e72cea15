"""Steps as a deck of slides. deck.js turns them, and deck.css gives them their size."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ...draw.markup import Content, classes, html, tag

REMOTE = html(
    '<p class="xt-remote">'
    '<button data-deck="back">← Back</button><button data-deck="next">Next →</button>'
    '<button data-deck="notes" class="xt-secret" aria-pressed="false">Notes</button>'
    '<button data-deck="full">Full screen</button><button data-deck="close">Close</button></p>'
)
GUESS = html(
    '<p class="xt-guess">Make your guess.<span class="xt-no-solutions" hidden="">'
    " This copy does not have the answers.</span></p>"
)


@dataclass(frozen=True)
class Step:
    """A question over the picture `before`. The next key shows `after`, with the answer.

    A step without an `after` asks for no guess, and shows its answer at once.
    """

    topic: str
    question: Content
    before: Content
    after: Content
    answer: Content
    note: str  # for the speaker


def deck(steps: Sequence[Step], fill_page: bool) -> Markup:
    slides = [_slides(step, number, len(steps)) for number, step in enumerate(steps, 1)]
    return tag(
        "div",
        tag("div", slides, class_="xt-steps", aria_live="polite"),
        REMOTE,
        class_="xt-deck",
        tabindex=0,
        role="group",
        aria_label="Walkthrough",
        data_fill_page=fill_page,
    )


def _slides(step: Step, number: int, steps: int) -> Markup:
    def slide(stage: Content, answer: Content, revealed: bool = False) -> Markup:
        return tag(
            "div",
            html('<p class="xt-topic"><span>{}</span> {} of {}</p>', step.topic, number, steps),
            tag("p", step.question, class_="xt-question"),
            tag("div", stage, class_="xt-stage"),
            tag("div", answer, class_="xt-answer"),
            html('<p class="xt-speaker xt-secret"><b>Note:</b> {}</p>', step.note),
            class_=classes("xt-slide", "xt-revealed xt-secret" if revealed else None),
            hidden=revealed or number > 1,
        )

    if step.after is None:
        slides = [slide(step.before, step.answer)]
    else:
        slides = [slide(step.before, GUESS), slide(step.after, step.answer, revealed=True)]
    return tag("div", slides, class_="xt-step", style=f"--done:{100 * number / steps:.0f}%")
