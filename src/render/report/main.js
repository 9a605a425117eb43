/* Keys, buttons and links. */

/**
 * By the key, or by the word of a button that has none.
 * @param {Page} page
 * @returns {Map<string, () => unknown>}
 */
function actionsOf(page) {
    const {camera} = page.map, keys = /** @type {HTMLDialogElement} */ (byId("keys"));

    keys.addEventListener("click", () => keys.close());
    return new Map(Object.entries({
        "+": () => camera.zoom(ZOOM_STEP),
        "=": () => camera.zoom(ZOOM_STEP),
        "-": () => camera.zoom(1 / ZOOM_STEP),
        "0": () => camera.show(camera.bounds),
        "/": () => searchBox().select(),
        "?": () => keys.showModal(),
        "f": () => (byId("findings").querySelector("a[aria-current]")?.closest("a") ?? byId("findings")).focus(),
        "d": () => byId("details").focus(),
        "m": () => page.turnTo("chart"),
        "w": () => page.turnTo("work"),
        "e": () => byId("views").querySelector("[data-press=e]") && page.turnTo("events"),
        "Escape": () => page.go("", ""),
        "copy": () => copyWork(page.report),
        "download": () => downloadWork(page.report),
        "print": () => {
            document.body.classList.add("is-printing-work");
            window.print();
        },
        ...Object.fromEntries(SPANS.map(days => [`days ${days}`, () => page.live?.lookBack(days)])),
    }));
}

/**
 * The focus goes from the button to the first link that it uncovered.
 * @param {Page} page
 * @param {Element} more
 */
function unfold(page, more) {
    const list = more.parentElement, known = new Set(list?.querySelectorAll("a"));

    unfolded.add(more.getAttribute("data-unfold") ?? "");
    if (byId("results").contains(more)) searchBox().focus();
    page.show();
    [...list?.querySelectorAll("a") ?? []].find(link => !known.has(link) && link.tabIndex >= 0)?.focus();
}

/** @param {Page} page */
function bindControls(page) {
    const actions = actionsOf(page);
    const isPlain = (/** @type {KeyboardEvent | MouseEvent} */ event) =>
        !(event.ctrlKey || event.metaKey || event.altKey);

    document.addEventListener("keydown", event => {
        const action = actions.get(event.key);
        if (!action || event.target === searchBox() || !isPlain(event) || byId("keys").hasAttribute("open")) return;
        event.preventDefault();
        action();
    });
    document.addEventListener("click", event => {
        const control = event.target instanceof Element && event.target.closest("a[href^='#'], button");
        if (!control) return;

        const address = control.getAttribute("href");
        if (control.hasAttribute("data-unfold")) {
            unfold(page, control);
        } else if (!address) {
            actions.get(control.getAttribute("data-press") ?? "")?.();
        } else if (isPlain(event) && !event.shiftKey) {
            event.preventDefault();
            page.go(address === "#" ? "" : address, control.closest("[id]")?.id ?? "");
        }
    });
    window.addEventListener("popstate", event => page.arrive(event.state));
    startSearch(() => page.search());
}

function main() {
    const report = readReport(byId("data").textContent ?? "");

    byId("page").hidden = false;

    const page = new Page(report);

    bindControls(page);
    page.preparePrinting();
    page.follow("");
}

main();
