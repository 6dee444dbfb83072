"""Callbacks that run when a selected value changes."""

import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(eq=False)
class _Subscription:
    selector: Callable[[], object]
    callback: Callable[[], object]
    value: object
    is_active: bool = True


class Subscriptions:
    """Pairs of a selector and a callback, notified in the order of their addition."""

    def __init__(self) -> None:
        self._subscriptions: list[_Subscription] = []

    def add(self, selector: Callable[[], object], callback: Callable[[], object]) -> Callable[[], None]:
        """Call `callback` from `notify` if the value of `selector` changed.

        Return a function that ends this.
        """
        subscription = _Subscription(selector, callback, selector())
        self._subscriptions.append(subscription)

        def unsubscribe() -> None:
            subscription.is_active = False
            # A new list, because `notify` may be iterating over the old one.
            self._subscriptions = [other for other in self._subscriptions if other.is_active]

        return unsubscribe

    def notify(self) -> None:
        """Run the callbacks whose value changed. An exception is reported, and does not stop the others."""
        for subscription in self._subscriptions:
            if not subscription.is_active:
                continue
            try:
                # An equal value is stored too, so that later comparisons can stop at its identity.
                previous, subscription.value = subscription.value, subscription.selector()
                if subscription.value is not previous and subscription.value != previous:
                    subscription.callback()
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
