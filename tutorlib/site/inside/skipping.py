"""Pass over a cell's imports of packages that this site lacks, so that the rest of it runs.

A notebook often imports matplotlib at its top, among things that the exercises need.
"""

import ast
from importlib.util import find_spec

from tutorlib.core.platform import OFTEN_LACKING

_MATPLOTLIB_MAGIC = "get_ipython().run_line_magic('matplotlib'"


def _is_lacking(package: str) -> bool:
    try:
        return package in OFTEN_LACKING and not find_spec(package)
    except ConnectionError:  # the site has it, and the import will say that it is out of reach
        return False


class SkippedImports(ast.NodeTransformer):
    """Only the cell's own statements are looked at: an import in a `try` must still fail."""

    def __init__(self) -> None:
        self.packages: dict[str, str] = {}  # by each name that was left undefined

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        cell.body = [statement for statement in cell.body if self._remains(statement)]
        return cell

    def _remains(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Import(names=names):
                statement.names = [each for each in names if not self._skips(each.name, each)]
                return bool(statement.names)
            case ast.ImportFrom(module=str(module), names=names, level=0) if names[0].name != "*":
                return not all(self._skips(module, each) for each in names)
            case ast.Expr(ast.Call()) if ast.unparse(statement).startswith(_MATPLOTLIB_MAGIC):
                return not _is_lacking("matplotlib")
        return True

    def _skips(self, module: str, imported: ast.alias) -> bool:
        if is_lacking := _is_lacking(package := module.partition(".")[0]):
            self.packages[imported.asname or imported.name.partition(".")[0]] = package
        return is_lacking
