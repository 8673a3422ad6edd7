import subprocess
import sys

from tests.support import FIXTURES

WITHOUT = "import sys; sys.modules['stringzilla'] = None; import adjudicator.__main__"


def test_an_audit_is_the_same_without_stringzilla(run):
    arguments = ("audit", FIXTURES / "logs" / "snail.log", "--json")
    slowly = subprocess.check_output([sys.executable, "-c", WITHOUT, *arguments], encoding="utf-8")
    assert slowly == run(*arguments).out
