"""Imports run one way: between the package's parts, and between any two modules."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
ORDER = """
    errors extras files telemetry text tables posts catalog labels models results resolve recognizer
    batch reports watch evaluation training server integrations cli __main__
""".split()


def name_of(path):
    return ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


FILES = {name_of(path): path for path in SOURCE.glob("namedrop/**/*.py")}


def imports_of(module):
    """Yield the modules that one imports, inside functions too."""
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imports_of(module)) - {module} for module in FILES if module != "namedrop"}


def test_a_part_imports_only_those_before_it():
    def level(module):
        return ORDER.index(module.split(".")[1])

    pairs = ((module, used) for module, own in IMPORTS.items() for used in own if used in FILES)
    assert [(module, used) for module, used in pairs if used == "namedrop" or level(used) > level(module)] == []


def test_no_modules_form_a_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= set(IMPORTS)


def test_the_package_does_not_import_the_recipe():
    assert not {used.split(".")[0] for own in IMPORTS.values() for used in own} & {"recipe", "benchmarks"}
