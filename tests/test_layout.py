"""The layers are import-linter's to check. This looks for circles inside them."""

import graphlib

import grimp


def test_no_module_reaches_itself_through_its_imports():
    graph = grimp.build_graph("rocfront", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports) > 100
