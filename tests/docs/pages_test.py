"""The runner of the manual's code fails on each kind of broken page, and passes over no block."""

import unittest
from pathlib import Path

from pages import BrokenPage, run_blocks
from with_files import enter_new_folder


def fenced(**blocks):
    return "".join(f"```{language}\n{code}\n```\n\n" for language, code in blocks.items())


class PagesTest(unittest.TestCase):
    def run_page(self, text):
        enter_new_folder(self.addCleanup)
        Path("page.md").write_text(f"# Top\n\n{text}")
        return run_blocks(Path("page.md"))

    def test_blocks_share_their_files_and_names(self):
        text = fenced(cmake="# saved.txt\nseven", sh="tail -1 saved.txt > word", python="word = open('word').read()")
        self.assertEqual(self.run_page(text + fenced(python="print(word, end='')", text="seven")), 4)

    def test_names_what_is_broken(self):
        for text, fault in [
            (fenced(sh="false | cat\ntrue"), "line 4: .*status 1"),
            (fenced(python="1 / 0"), "ZeroDivisionError"),
            (fenced(sh="echo 1", text="2"), "prints\n1\nand not\n2"),
            (fenced(c="int main(void) { return 3; }"), "status"),
            (fenced(cpp="no such thing;"), "status"),
            (fenced(text="2"), "no block prints"),
            (fenced(rust="fn main() {}"), "nothing runs a block of 'rust'"),
            ("    echo indented\n", "outside a plain fence"),
            ("- A list\n  ```sh\n  false\n  ```\n", "outside a plain fence"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(BrokenPage, fault):
                self.run_page(text)
