"""What every editor must show in the example project.

Twelve of its methods call `ledger.open()`, then `ledger.recordPayment(...)`, so any sound model expects that call.
It is neither the first name in the alphabet nor the shortest, so an editor's own sorting would not put it first.
"""

import re

FILE = "src/shop/Checkout.java"
BLANK_LINE = 6  # After `ledger.open();`.
HABIT = "recordPayment"
ACCEPTED = "ledger.recordPayment(amount)"
TWO_LETTERS = "re"
UNMISTAKABLE = "recordP"  # Leaves one candidate, so that ghost text shows whatever the model's threshold.
MEMBERS = {"archive", "balance", "open", "reconcile", "recordPayment", "redo", "rename"}
MATCHING = {name for name in MEMBERS if name.startswith(TWO_LETTERS)}


def names(labels):
    return [re.search(r"\w+", label)[0] for label in labels]


def check_order(after_dot, after_letters):
    """Takes the menu's labels at those two moments."""
    everything, narrowed = names(after_dot), names(after_letters)
    assert everything[:1] == [HABIT]
    assert set(everything) >= MEMBERS
    assert narrowed[:1] == [HABIT]
    assert "balance" not in narrowed
    assert [name for name in narrowed if name in MATCHING] == [name for name in everything if name in MATCHING]


def check_companion_order(labels):
    """The habit leads, and the other server's whole list, which has the habit too, follows."""
    assert names(labels)[:1] == [HABIT]
    assert names(labels).count(HABIT) == 2
    assert names(labels).count("archive") == 1
