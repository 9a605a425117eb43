/* What is chosen lives in the address, so that Back works and a place can be pointed at. */

/** @param {Camera} camera */
function bindControls(camera) {
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
        "+": () => camera.zoom(ZOOM_STEP),
        "=": () => camera.zoom(ZOOM_STEP),
        "-": () => camera.zoom(1 / ZOOM_STEP),
        "0": () => camera.show(camera.bounds),
        "/": () => /** @type {HTMLInputElement} */ (byId("search")).select(),
        "f": () => (byId("findings").querySelector("a[aria-current]")?.closest("a") ?? byId("findings")).focus(),
        "m": () => byId("frame").focus(),
        "d": () => byId("details").focus(),
        "Escape": () => location.hash = "",
    };

    for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["zoom-fit", "0"]])
        byId(id).addEventListener("click", () => keys[key]?.());
    document.addEventListener("keydown", event => {
        const action = keys[event.key];
        if (!action || event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action();
    });
}

function main() {
    const report = readReport(byId("data").textContent ?? "");
    // A click on the map must not move it from under the pointer.
    let clickedAddress = "none";

    byId("page").hidden = false;
    showSummary(report);
    showFindings(report);

    const map = new FabricMap(report, port => location.hash = clickedAddress = port ? addressOf(port) : "");

    const follow = () => {
        const choice = choiceAt(report, location.hash);
        showDetails(report, choice);
        markCurrentFinding();

        const box = map.choose(choice?.places ?? []);
        if (location.hash === clickedAddress) {
            if (box) map.camera.uncover(box);
        } else if (box || map.camera.subject) {
            map.camera.show(box ?? map.camera.bounds);
            if (box) byId("frame").scrollIntoView({block: "nearest"});
        }
        clickedAddress = "none";
    };

    bindControls(map.camera);
    startSearch(report.nodes, found => {
        map.choose(found.length ? found.map(node => node.ports[0]) : choiceAt(report, location.hash)?.places ?? []);
        if (found.length) map.camera.show(map.camera.bounds);
    });
    window.addEventListener("hashchange", follow);
    // A link to what is chosen already changes no address, and should still bring it back into view.
    document.addEventListener("click", ({target}) => {
        if (target instanceof Element && target.closest("a")?.hash === location.hash) follow();
    });
    follow();
}

main();
