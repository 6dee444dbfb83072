from quadrica.gui.state.subscriptions import Subscriptions


def test_an_equal_value_is_compared_only_once_and_calls_nothing():
    comparisons, calls = [], []

    class Value:
        def __ne__(self, other):
            comparisons.append(other)
            return False

    values, subscriptions = [Value()], Subscriptions()
    subscriptions.add(lambda: values[-1], lambda: calls.append(None))
    values.append(Value())
    for _ in range(3):
        subscriptions.notify()
    assert (len(comparisons), calls) == (1, [])
