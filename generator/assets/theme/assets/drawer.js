// The navigation of a narrow screen. The theme works it through labels of hidden checkboxes, which no key reaches.
(() => {
  const opener = document.querySelector(".drawer-opener");
  if (!opener) return;
  const toggle = document.getElementById("__drawer");
  const drawer = document.querySelector(".md-sidebar--primary");
  const close = () => toggle.checked && toggle.click();
  const isShown = (stop) => stop.checkVisibility({ visibilityProperty: true });
  const enter = () => [...drawer.querySelectorAll("a, [tabindex]")].find(isShown)?.focus({ preventScroll: true });

  // These labels lead from one panel to the next and back. The theme clicks the focused one on Enter.
  for (const label of drawer.querySelectorAll("label:not([for=__drawer])")) label.tabIndex = 0;
  opener.onclick = () => toggle.click();
  toggle.addEventListener("change", () => ((opener.ariaExpanded = toggle.checked), toggle.checked && enter()));
  drawer.addEventListener("change", () => toggle.checked && enter());
  addEventListener("focusin", ({ target }) => drawer.contains(target) || close());
  addEventListener("keydown", ({ key }) => key === "Escape" && toggle.checked && (close(), opener.focus()));
})();
