"""Values as a pupil would write them in Python, and in words what went wrong as a program ran."""

import math
from itertools import islice
from typing import Any, TypeGuard

from knnlab.exercises.child.values import KIND
from knnlab.exercises.process import Reply
from knnlab.exercises.program import Program
from knnlab.exercises.textbooks import local_name
from knnlab.i18n import Message, joined, msg

_LONGEST = 8
NO_RETURN = msg("None means that nothing is returned: is it unwritten, or is a return missing?")
_INDENTATION = msg("Check the spaces at the start of the line.")
_UNKNOWN_NAME = msg("Check the spelling, and that the name has a value before this line.")
_HINTS = {
    "IndentationError": _INDENTATION,
    "TabError": _INDENTATION,
    "SyntaxError": msg("Look for a missing colon, bracket or quote, here or just above."),
    "NameError": _UNKNOWN_NAME,
    "UnboundLocalError": _UNKNOWN_NAME,
    "IndexError": msg("The positions in a list go from 0 to its length minus 1."),
    "KeyError": msg("That key is not in the dictionary yet."),
    "ZeroDivisionError": msg("Is a list empty?"),
    "RecursionError": msg("A function calls itself without end."),
    "ModuleNotFoundError": msg(
        "knnlab runs files with the standard library, NumPy, SciPy, scikit-learn and matplotlib."
    ),
}
_STOPS = {
    "time": msg("Your code took too long, so it was stopped. Is there a loop that never ends?"),
    "memory": msg("Your code was filling the memory, so it was stopped. Does a loop never end?"),
    "flood": msg(
        "Your code printed so much that it was stopped. Remove the print, or end its loop."
    ),
    "input": msg("Your code waits for input(), but nobody can type during the check. Remove it."),
    "crash": msg("Python stopped suddenly while running your file."),
    "disk": msg("Your code was filling the disk, so it was stopped. Does a loop never end?"),
    "encoding": msg("Python cannot read this file. Save it as plain text, in UTF-8."),
    "program": msg("Your code starts or stops another program, which is refused here."),
    "network": msg("Your code uses the network, which is refused here."),
}


def literal(value: Any) -> str:
    """Python that gives the value again, with every digit."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value).removesuffix(".0") if isinstance(value, float) else repr(value)


def brief(value: Any, most: int = 120) -> str:
    """A value for a sentence: rounded, and cut short."""
    if isinstance(value, dict):
        shown = [f"{brief(k)}: {brief(v)}" for k, v in islice(value.items(), _LONGEST + 1)]
        if KIND in value:  # an object
            fields = (f"{name}={brief(each)}" for name, each in value.items() if name is not KIND)
            return _cut(value[KIND] + f"({', '.join(fields)})" * (len(value) > 1), most)
    elif isinstance(value, list | tuple | frozenset):
        shown = [brief(each) for each in islice(value, _LONGEST + 1)]
    elif isinstance(value, int) and value.bit_length() > 1000:  # too long for `repr`
        return "…"
    else:
        return _cut(f"{value:.6g}" if isinstance(value, float) else repr(value), most)
    ends = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    kept = shown[:_LONGEST]
    while len(kept) > 1 and len(", ".join(kept)) > most:
        kept.pop()
    return ends[0] + _cut(", ".join(kept), most) + ", …" * (len(kept) < len(value)) + ends[1]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def call(function: str, *arguments: str) -> str:
    """The Python of a call, in the pupil's language. The arguments are Python already."""
    return f"{local_name(function)}({', '.join(arguments)})"


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_close(value: Any, expected: float, scale: float = 0.0) -> bool:
    """Equality but for rounding. `scale` is the size of the numbers that were added on the way."""
    return is_number(value) and math.isclose(value, expected, rel_tol=1e-7, abs_tol=1e-9 * scale)


def approximate_test(expression: str, expected: float) -> str:
    """A test that holds to five significant digits, however the arithmetic was ordered."""
    place = math.floor(math.log10(abs(expected))) - 4 if abs(expected) > 1e-9 else -6
    place = min(place, -2) if place < 6 else place
    target = f"{'+' if expected < 0 else '-'} {literal(abs(round(expected, -place)))}"
    return f"abs({expression} {target}) < {literal(float(f'1e{place}'))}"


def wrong_answer(subject: object, found: Any, expected: Any, *hints: Message) -> Message:
    message = msg(
        "For {subject} your function gives {found}, but it should give {expected}.",
        subject=subject,
        found=brief(found),
        expected=brief(expected),
    )
    return joined([message, *hints])


def explained(trouble: Reply, program: Program) -> Message:
    words, line = trouble_message(trouble), trouble["line"]
    return program.place(line, words) if line else words


def changed_argument(program: Program, name: str, position: int) -> Message:
    return msg(
        "It changes its argument {name}, which its caller still needs. Work on a copy.",
        name=program.parameter(name, position),
    )


def trouble_message(trouble: Reply) -> Message:
    if trouble["trouble"] in _STOPS:
        return _STOPS[trouble["trouble"]]
    if trouble["trouble"] == "write":
        return msg(
            "Your code changes “{path}”, outside its folder, which is refused here.",
            path=trouble["text"],
        )
    name, text = trouble["name"], trouble["text"]
    error, hints = f"{name}: {text}" if text else name, [_HINTS[name]] if name in _HINTS else []
    if trouble["trouble"] == "syntax":
        return joined([msg("Python cannot read this ({error}).", error=error), *hints])
    if name == "NotImplementedError":
        return msg("This function is not written yet. Replace this line with your code.")
    if name == "SystemExit":
        return msg("Your code calls exit(), which ends the program. Remove that call.")
    if name == "AssertionError":
        return msg("This assertion of your file fails.")
    if "'^'" in text or "for ^" in text:
        hints = [msg("In Python a power is written **, not ^.")]
    elif "NoneType" in text:
        hints = [msg("A value is None: is a return missing, or is it the result of sort()?")]
    elif not trouble["line"] and name == "TypeError":
        hints = [msg("Keep the parameters that the exercise gives.")]
    return joined([msg("Python stopped on an error ({error}).", error=error), *hints])


def about(function: str, problem: Message) -> Message:
    return msg("Function {name}. {problem}", name=function, problem=problem)
