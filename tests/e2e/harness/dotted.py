"""The old tools' "Label:....value" lines, and the requests behind them."""

import re

from .needs import old_version

SET = 2


def values(text):
    """The last value of each label."""
    return dict(re.findall(r"^(\w[\w ]*):\.*(.*)$", text, re.M))


def without(*labels):
    """A normaliser that drops these labels' lines, and the XDR lines that an old tool lacks."""

    def normalize(text):
        dropped = [*labels, r"LinkSpeedExt\w+2"] if old_version() < 65 else labels
        for label in dropped:
            text = re.sub(rf"^{label}:.*\n", "", text, flags=re.M)
        return text

    return normalize


def sets(result):
    """The attribute data of each Set that was sent."""
    return [mad[64:] for mad in result.requests if mad[3] == SET]
