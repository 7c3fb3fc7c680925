"""Prints requirements that hold each of a user's dependencies at its declared lower bound."""

import re
from configparser import ConfigParser

setup = ConfigParser()
setup.read("setup.cfg")
extras = setup["options.extras_require"]
lists = [setup["options"]["install_requires"]]
lists += [extras[name] for name in extras if name not in ("dev", "benchmark")]
for requirement in sorted(set(filter(None, "\n".join(lists).splitlines()))):
    bound = re.match(r"([\w.-]+)>=([\d.]+)", requirement)
    assert bound, f"{requirement} has no lower bound"
    print(f"{bound[1]}=={bound[2]}")
