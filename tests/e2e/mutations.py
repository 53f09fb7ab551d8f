"""The slips that people make in manifests, applied by a seed."""

import copy

TEXTS = ("", "Not_A Name", "a" * 70, "80", "0", "150%", "-1", "1.5", "4Gb", "/etc/../x", "other", "Always", "None", "true")
NUMBERS = (0, -1, 1, 2, 101, 70000, 1 << 33)
OTHER_TYPES = (7, 0.5, "text", True, ["item"], {"key": "value"}, None)
VERSIONS = ("v1beta1", "v2", "v1alpha1")


def places(value):
    """Each map or list in `value`, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def misspelt(random, word):
    at = random.randrange(len(word))
    return random.choice((word[:at] + word[at + 1:], word + "s", word.lower(), word[0].upper() + word[1:]))


def other_value(random, value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return random.choice(NUMBERS)
    if isinstance(value, str):
        return random.choice((*TEXTS, *(misspelt(random, value or "x") for _ in range(4))))
    return type(value)()


def mutated(random, manifest):
    """A copy with one slip, and what that is."""
    manifest = copy.deepcopy(manifest)
    # A slip in these would only test that the namespace is made first.
    spots = [(holder, key) for holder, key in places(manifest)
             if not (holder is manifest["metadata"] and key == "namespace") and not (holder is manifest and key == "metadata")]
    holder, key = random.choice(spots)
    slip = random.choice(("key", "type", "value", "value", "drop", "repeat", "indent"))
    before = holder[key]
    if key == "apiVersion" and holder is manifest:
        holder[key] = "/".join((*before.split("/")[:-1], random.choice(VERSIONS)))
    elif slip == "key" and isinstance(holder, dict):
        holder[misspelt(random, key)] = holder.pop(key)
    elif slip == "type":
        holder[key] = random.choice(OTHER_TYPES)
    elif slip == "drop":
        del holder[key]
    elif slip == "repeat" and isinstance(holder, list):
        holder.append(before)
    elif slip == "indent" and isinstance(holder, dict) and isinstance(before, dict) and before:
        inner = random.choice(list(before))
        holder[inner] = before.pop(inner)
    else:
        holder[key] = other_value(random, before)
        slip = f"value {holder[key]!r} for"
    return manifest, f"{slip} {key}: {str(before)[:60]}"
