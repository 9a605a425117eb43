/* Finding nodes by name, GUID or LID. */

const MOST_RESULTS = 50;

/**
 * Exact matches first; then, by name, the nodes whose name or GUID holds every word.
 * @param {FabricNode[]} nodes
 * @param {string} query
 */
function nodesMatching(nodes, query) {
    const typed = query.trim().toLowerCase(), words = typed.split(/\s+/);
    const [, lid] = /^(?:lid\s*)?(\d+|0x[\da-f]{1,4})$/.exec(typed) ?? [];
    // A short run of digits is in too many GUIDs to mean one.
    const [, hex] = /^(?:0x)?([\da-f]{5,16})$/.exec(typed.replace(/:/g, "")) ?? [];

    /** @type {(node: FabricNode) => number} */
    const rank = node => {
        const text = `${node.name} ${node.description ?? ""}`.toLowerCase();
        if ([node.name, shortName(node)].some(name => name.toLowerCase() === typed)) return 0;
        if (lid && node.ports.some(port => port.lid === Number(lid))) return 1;
        if (words.every(word => text.includes(word))) return 2;
        return hex && [node, ...node.ports].some(({guid}) => guid?.includes(hex)) ? 3 : -1;
    };
    const ranks = groupBy(typed ? nodes : [], rank);
    return [0, 1, 2, 3].flatMap(rank => ranks.get(rank)?.sort(byName) ?? []);
}

/** @param {FabricNode} node */
function resultFor(node) {
    const lids = ofPorts(node, "lid"), homes = node.kind === "switch" ? "" : peersOf(node).map(nameOf).join(", ");
    const facts = html("small", {}, homes ? `On ${homes}` : KIND_NAMES[node.kind], lids && ` · LID ${lids}`);

    return html("a", {href: addressOf(node.ports[0])}, node.title, facts);
}

/**
 * @param {FabricNode[]} nodes
 * @param {(found: FabricNode[]) => void} preview
 */
function startSearch(nodes, preview) {
    const input = /** @type {HTMLInputElement} */ (byId("search")), results = byId("results");

    const clear = () => {
        input.value = "";
        input.dispatchEvent(new Event("input"));
        byId("frame").focus();
    };

    input.addEventListener("input", () => {
        const found = nodesMatching(nodes, input.value), more = found.length - MOST_RESULTS;
        fill(results, [
            ...found.slice(0, MOST_RESULTS).map(resultFor),
            more > 0 && html("small", {}, `And ${more.toLocaleString("en")} more`),
            !found.length && !!input.value.trim() && html("small", {}, "No node has that name, GUID or LID"),
        ]);
        preview(found);
    });
    // Safari does not focus a link that is pressed, and the list would close before the click.
    results.addEventListener("mousedown", event => event.preventDefault());
    results.addEventListener("click", () => byId("frame").focus());
    byId("finder").addEventListener("keydown", event => {
        const stops = [input, ...results.querySelectorAll("a")], at = stops.findIndex(stop => stop === event.target);

        if (event.key === "ArrowDown" || event.key === "ArrowUp")
            stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
        else if (event.key === "Enter" && at === 0)
            stops[1]?.click();
        else if (event.key === "Escape")
            clear();
        else
            return;
        event.preventDefault();
        event.stopPropagation();
    });
}
