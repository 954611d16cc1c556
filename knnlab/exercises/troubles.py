"""Kind words for a file that does not run to its end."""

from knnlab.exercises.process import Reply
from knnlab.i18n import Message, joined, msg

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
    "ModuleNotFoundError": msg("The exercise needs only the standard library."),
}
_STOPS = {
    "time": msg("Your code took too long, so it was stopped. Is there a loop that never ends?"),
    "memory": msg("Your code was filling the memory, so it was stopped. Does a loop never end?"),
    "flood": msg(
        "Your code printed so much that it was stopped. Remove the print, or end its loop."
    ),
    "input": msg("Your code waits for input(), but nobody can type during the check. Remove it."),
    "crash": msg("Python stopped suddenly while running your file."),
}


def is_unwritten(trouble: Reply) -> bool:
    return trouble.get("name") == "NotImplementedError"


def explained(trouble: Reply) -> Message:
    words, line = _words(trouble), trouble["line"]
    return msg("Line {line}: {problem}", line=str(line), problem=words) if line else words


def _words(trouble: Reply) -> Message:
    if trouble["trouble"] in _STOPS:
        return _STOPS[trouble["trouble"]]
    name, text = trouble["name"], trouble["text"]
    error, hints = f"{name}: {text}" if text else name, [_HINTS[name]] if name in _HINTS else []
    if trouble["trouble"] == "syntax":
        if "utf-8" in text.lower() or "null bytes" in text:
            return msg("Python cannot read this file. Save it as plain text, in UTF-8.")
        return joined([msg("Python cannot read this ({error}).", error=error), *hints])
    if is_unwritten(trouble):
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
