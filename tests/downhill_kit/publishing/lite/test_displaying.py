"""The limit on what a cell displays in the browser."""

from downhill_kit.publishing.lite.displaying import NOTICE, DisplayLimit

CLEAR = object()


def screen_after(*cells):
    """What is left on the screen, and how many messages the page was sent."""
    messages = []
    limit = DisplayLimit(
        publish=lambda data: messages.append(data["text/plain"]),
        clear_output=lambda wait: messages.append(CLEAR),
    )
    for outputs in cells:
        for output in outputs:
            if output is CLEAR:
                limit.clear_output(wait=True)
            else:
                limit.publish({"text/plain": output})
        limit.end_cell()

    screen = []
    for message in messages:
        screen = [] if message is CLEAR else [*screen, message]
    return screen, len(messages)


def test_a_flood_shows_its_beginning_and_its_last_output_and_spares_the_next_cell():
    screen, _ = screen_after(map(str, range(10_000)), ["next"])
    assert screen == [*map(str, range(100)), NOTICE, "9999", "next"]


def test_a_long_animation_ends_on_its_last_frame_alone():
    screen, messages = screen_after(it for frame in range(5000) for it in (CLEAR, str(frame)))
    assert screen == ["4999"]
    assert 900 < messages < 1100


def test_a_few_huge_outputs_count_as_a_flood():
    screen, _ = screen_after(["." * 8_000_000] * 10)
    assert len(screen) == 4
    assert screen[2] == NOTICE
