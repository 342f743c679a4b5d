"""Filtering, sorting and pinning in the real window, whose title names the ranks in their order."""
from desktop import until

# In the window at its smallest.
CHIP, FILTER_BUTTON = (542, 22), (597, 22)
SECOND_HALF = (700, 198)
CORNER, BY_WAITING_CAUSED = (40, 124), (90, 272)
A_RANK = (700, 480)


def shows(window, ranks):
    until(window.title, lambda title: f"· ranks {ranks} ·" in title, f"ranks {ranks}")


def test_a_filter_is_built_by_mouse_or_keys_and_cleared_by_its_chip(view):
    window = view("--mute")
    window.click(*FILTER_BUTTON)
    window.fall_asleep()
    window.click(*SECOND_HALF)
    shows(window, "8 to 15")
    window.xdotool("type", "2-3")
    window.keys("Return")
    shows(window, "2 to 15")
    window.keys("Escape")
    window.click(*CHIP)
    shows(window, "0 to 15")
    window.keys("ctrl+z")
    shows(window, "2 to 15")

    # A filter that leaves no rank is taken back.
    window.keys("ctrl+e")
    window.xdotool("type", "rank>99")
    window.keys("Return")
    window.fall_asleep()
    window.xdotool("type", "rank<10")
    window.keys("Return", "Escape")
    shows(window, "2 to 9")


def test_ranks_are_sorted_and_pinned(view):
    window = view("--mute")
    window.fall_asleep()
    window.click(*CORNER)
    window.fall_asleep()
    window.click(*BY_WAITING_CAUSED)
    until(window.title, lambda title: "· ranks 5, " in title, "the slow rank on top")
    window.fall_asleep()
    window.click(*CHIP)
    shows(window, "0 to 15")
    window.fall_asleep()
    window.click(*A_RANK)
    window.keys("asterisk")
    shows(window, "14, 0 … 15")
    window.keys("ctrl+t", "Up", "Return")
    shows(window, "0 to 15")
