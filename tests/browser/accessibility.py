"""axe's check of the page as it stands."""

from pathlib import Path

from tests.browser.legibility import AT_REST

_AXE = (Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js").read_text("utf-8")
_DEFINE_LOADER = f"void (window.loadAxe = () => {{ {_AXE}\n }})"
_VIOLATIONS = """async () => {
  if (!window.axe) loadAxe();
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.map((found) => `${found.id}: ${found.nodes.map((node) => node.target).join("; ")}`);
}"""


def violations(page):
    if not page.evaluate("'loadAxe' in window"):
        page.evaluate(_DEFINE_LOADER)
        page.add_init_script(_DEFINE_LOADER)  # So that the tab's later pages need not be sent it and compile it again.
    page.evaluate(AT_REST)
    return page.evaluate(_VIOLATIONS)
