"""The check of links finds each kind of broken reference, and passes the rest."""

import unittest
from pathlib import Path

from links import Repository
from with_files import enter_new_folder

FILES = {
    "sampler/cdt/search.cc": "int Search::Find();\n",
    "docs/other.md": "# Peikert's `r`\n\n## Limits\n\n## Limits\n\n```sh\n# A comment\n```\n",
}


class LinksTest(unittest.TestCase):
    def faults(self, text):
        enter_new_folder(self.addCleanup)
        files = {**FILES, "docs/page.md": f"# Top\n\n{text}\n"}
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content)
        return list(Repository(files).faults(Path("docs/page.md")))

    def test_passes_what_exists_or_is_not_ours(self):
        text = (
            "[a](other.md#peikerts-r) [b](other.md#limits-1) [c](#top) [d](../sampler) [e](https://example.org/x)\n"
            "[`Search::Find`](../sampler/cdt/search.cc) `sampler/cdt/` `search.cc` `sampler/*/search.cc` `a[i](x)`\n"
            "`./run test //sampler/...` `sampler/NAME/` `g++ main.cc` `lib/liboffcenter.a` `//sampler/cdt:all`"
        )
        self.assertEqual(self.faults(text), [])

    def test_names_the_line_and_the_fault(self):
        for text, fault in [
            ("[a](gone.md)", "no path docs/gone.md"),
            ("![two\nlines](gone.svg)", "no path docs/gone.svg"),
            ("[a](other.md#limits-2)", "no heading #limits-2 in docs/other.md"),
            ("[a](other.md#a-comment)", "no heading #a-comment in docs/other.md"),
            ("[a](#bottom)", "no heading #bottom in docs/page.md"),
            ("[`Search::Fin`](../sampler/cdt/search.cc)", "no Search::Fin in sampler/cdt/search.cc"),
            ("`sampler/search.cc`", "no path sampler/search.cc"),
            ("`<offcenter/sampler/gone.h>`", "no path sampler/gone.h"),
            ("`arch.cc`", "no path arch.cc"),
            ("    ./run test //sampler/gone:all", "no path sampler/gone"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.faults(text), [f"docs/page.md:3: {fault}"])
