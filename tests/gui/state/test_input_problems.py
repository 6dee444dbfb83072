from quadrica.gui.state.input_problems import InputProblems


def test_problems_are_reported_oldest_first_until_each_is_cleared():
    problems = InputProblems()
    assert [problems.set_message(*pair) for pair in (("a", "A"), ("b", "B"), ("a", "A"))] == [
        True,
        True,
        False,
    ]
    assert problems.first_message == "A"
    problems.set_message("a", None)
    assert problems.first_message == "B"
    problems.set_message("b", None)
    assert not problems


def test_rejection_is_cleared_only_by_its_source():
    problems = InputProblems()
    problems.set_rejected("a", True)
    problems.set_rejected("b", False)
    assert (problems.has_invalid_input, bool(problems)) == (True, False)
    problems.set_rejected("a", False)
    assert not problems.has_invalid_input
