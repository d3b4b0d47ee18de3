// A keyboard can scroll wide code, tables and formulae only if it can reach them.
const SCROLLERS = `article :is(pre, div.math mjx-container, span.math, .output, .cell_output,
  .pst-scrollable-table-container):not(button *, .attempt > :not(.cell) *)`;
const SMALLEST_FORMULA = 0.65;

function letKeyboardScroll() {
  const boxes = [...document.querySelectorAll(SCROLLERS)];
  // A formula's glyphs may stick out of it a little, which is no reason to scroll.
  const scrolls = boxes.map((box) =>
    box.closest(".math")
      ? box.scrollWidth > box.clientWidth + 3
      : box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight
  );
  boxes.forEach((box, i) => {
    box.classList.toggle("scrolls", scrolls[i]);
    if (scrolls[i]) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
}

// A formula that is cut off may look whole, so shrink it before making it scroll.
function fitFormulas() {
  const boxes = [...document.querySelectorAll("article :is(div.math mjx-container, span.math)")];
  for (const box of boxes) box.closest(".math").style.fontSize = "";
  const shares = boxes.map((box) => box.clientWidth / (box.scrollWidth - 3));
  boxes.forEach((box, i) => {
    if (!(shares[i] > 0 && shares[i] < 1)) return;
    box.closest(".math").style.fontSize = `${Math.max(0.96 * shares[i], SMALLEST_FORMULA)}em`;
  });
}

// The article changes size when maths is typeset, a fold opens or the window does.
new ResizeObserver(() =>
  requestAnimationFrame(() => {
    fitFormulas();
    letKeyboardScroll();
  })
).observe(document.querySelector("main"));

// Docutils gives references a role that ARIA has withdrawn.
for (const entry of document.querySelectorAll("[role=doc-biblioentry]")) {
  entry.setAttribute("role", "listitem");
}

// Let a control's own words name it, in place of a label such as "Toggle hidden content".
const SELF_NAMED = "details.hide > summary, .search-button-field, .theme-switch-button";
for (const control of document.querySelectorAll(SELF_NAMED)) control.removeAttribute("aria-label");
for (const button of document.querySelectorAll(".theme-switch-button")) {
  button.insertAdjacentHTML("afterbegin", '<span class="visually-hidden">Colour mode: </span>');
}

// On a phone, a link to a section of this page would leave the drawer open over it.
for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    // On closing, the theme moves the focus, and with it the page. So go there afterwards.
    drawer.addEventListener("close", () => location.assign(link.href), { once: true });
    drawer.close();
  });
}
