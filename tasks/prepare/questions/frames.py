"""The sentence frames of generated questions. Each belongs to one split, so no wording is in two."""

Frames = dict[str, list[str]]

PLAIN = {
    "train": [
        "what is the {noun} {one}",
        "which {nouns} {do}",
        "what {noun} {does}",
        "what are the {nouns} {many}",
        "name the {nouns} {many}",
        "give me the {nouns} {many}",
        "show the {noun} {one}",
        "i am looking for {a_noun} {one}",
        "can you find the {nouns} {many}",
    ],
    "dev": ["which {noun} {does}", "find all {nouns} {many}"],
    "test": ["what {nouns} {do}", "list the {nouns} {many}", "tell me the {noun} {one}"],
}

IMPLIED = {
    "train": [
        "what is the {adjective} {noun} {one}",
        "which is the {adjective} {noun} {one}",
        "which {noun} {one} is the {adjective}",
        "name the {adjective} {noun} {one}",
        "give me the {adjective} of the {nouns} {many}",
        "the {adjective} {noun} {one}",
        "of the {nouns} {many}, which is the {adjective}",
        "can you find the {adjective} {noun} {one}",
    ],
    "dev": ["what {noun} {one} is {adjective}", "show the {adjective} {noun} {one}"],
    "test": [
        "tell me the {adjective} {noun} {one}",
        "which of the {nouns} {many} is the {adjective}",
        "what would be the {adjective} {noun} {one}",
    ],
}
"""The superlative implies the attribute."""

NAMED = {
    "train": [
        "which {noun} {one} has the {measure}",
        "what is the {noun} {one} with the {measure}",
        "what {noun} has the {measure} among those {many}",
        "name the {noun} with the {measure} {one}",
        "of the {nouns} {many}, which has the {measure}",
        "give me the {noun} {one} that has the {measure}",
        "the {noun} {one} with the {measure}",
    ],
    "dev": ["what {noun} {one} has the {measure}", "find the {noun} {one} having the {measure}"],
    "test": [
        "which of the {nouns} {many} has the {measure}",
        "tell me the {noun} {one} with the {measure}",
        "among the {nouns} {many}, which one has the {measure}",
    ],
}
"""The attribute is named."""

RANKING = {"implied": IMPLIED, "named": NAMED}
INNER = {
    "implied": {key: ["the {adjective} {noun} {one}"] for key in PLAIN},
    "named": {key: ["the {noun} {one} with the {measure}", "the {noun} with the {measure} {one}"] for key in PLAIN},
}
"""The winner of a ranking, as a phrase inside a plain frame."""

TOP = {
    "train": [
        "what are the {amount} {nouns} {many} with the {measure}",
        "which {amount} {nouns} {many} have the {measure}",
        "of the {nouns} {many}, name the {amount} with the {measure}",
    ],
    "dev": ["find the {amount} {nouns} {many} having the {measure}"],
    "test": ["list the {amount} {nouns} {many} that have the {measure}"],
}

COMPARED = {
    "train": [
        "which {nouns} {many} have {attribute} {bound}",
        "what are the {nouns} {many} whose {attribute} is {bound}",
        "name the {nouns} {many} with {attribute} {bound}",
    ],
    "dev": ["find the {nouns} {many} having {attribute} {bound}"],
    "test": ["list the {nouns} {many} where the {attribute} is {bound}"],
}
SIDES = {True: ["above", "over", "greater than", "more than"], False: ["below", "under", "less than", "lower than"]}

COUNT = {
    "train": ["how many {nouns} {do}", "what is the number of {nouns} {many}", "count the {nouns} {many}"],
    "dev": ["find the number of {nouns} {many}"],
    "test": ["how many {nouns} {many} are there", "tell me the number of {nouns} {many}"],
}

TOTAL = {
    "train": ["what is the {total} of the {nouns} {many}", "give me the {total} of all {nouns} {many}"],
    "dev": ["find the {total} of the {nouns} {many}"],
    "test": ["tell me the {total} of the {nouns} {many}", "for the {nouns} {many}, what is the {total}"],
}
TOTALS = {"sum": ["total", "combined"], "mean": ["average", "mean"]}

VALUE = {
    "train": ["what is the {attribute} of {topic}", "what is {topic}'s {attribute}", "{attribute} of {topic}"],
    "dev": ["find the {attribute} of {topic}"],
    "test": ["tell me the {attribute} of {topic}", "what {attribute} does {topic} have"],
}
