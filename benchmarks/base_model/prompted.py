"""The baseline: a small instruction-tuned model is shown the schema and writes SQL, which SQLite runs.

python -m benchmarks.base_model.prompted SPIDER SPLIT [EVERY_NTH] [MODEL]
"""

import gzip
import json
import re
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from numkb.models.encoder import load_pretrained

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MOST_TOKENS = 60


def rows_of(connection: sqlite3.Connection, sql: str) -> set[tuple[str, ...]] | None:
    """The order of rows and of columns does not count. None if it fails, or takes a second."""
    start = time.monotonic()
    connection.set_progress_handler(lambda: time.monotonic() - start > 1, 10_000)
    try:
        return {tuple(sorted(str(cell).lower() for cell in row)) for row in connection.execute(sql)}
    except sqlite3.Error:
        return None


def written_sql(model: Any, tokenizer: Any, connection: sqlite3.Connection, question: str) -> str:
    listing = "SELECT t.name, group_concat(c.name, ', ') FROM sqlite_master t, pragma_table_info(t.name) c GROUP BY 1"
    schema = "\n".join(f"CREATE TABLE {table} ({columns});" for table, columns in connection.execute(listing))
    message = {"role": "user", "content": f"{schema}\n\nWrite one SQLite query that answers: {question}"}
    prompt = tokenizer.apply_chat_template([message], tokenize=False, add_generation_prompt=True) + "```sql\nSELECT"
    inputs = tokenizer(prompt, return_tensors="pt")
    stops = {"stop_strings": [";", "```"], "tokenizer": tokenizer}
    tokens = model.generate(**inputs, max_new_tokens=MOST_TOKENS, do_sample=False, **stops)
    return "SELECT" + re.split(";|```", tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :]))[0]


def main(data: str, split: str, every: str = "1", name: str = MODEL) -> None:
    model, tokenizer = load_pretrained(name, None, "AutoModelForCausalLM")
    asked = [
        (path, json.loads(line))
        for path in sorted(Path(data).glob(f"{split}/*/*.sqlite*"))
        for line in gzip.decompress(path.with_name("questions.jsonl.gz").read_bytes()).splitlines()
    ][:: int(every)]
    right = runs = 0
    for path, gold in asked:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
            connection.text_factory = bytes.decode
            rows = rows_of(connection, written_sql(model, tokenizer, connection, gold["question"]))
            runs, right = (
                runs + (rows is not None),
                right + (rows is not None and rows == rows_of(connection, gold["sql"])),
            )
    print(f"{name} on {len(asked)} questions: exact {right / len(asked):.1%}, its SQL runs {runs / len(asked):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
