/* Finding nodes and ports by name, label, GUID, LID or serial number. */

const MOST_RESULTS = 50;

/** The details that name one thing, by their headings. */
const SEARCHED_DETAILS = ["Serial", MODULE_SERIAL];

/**
 * The lowest rank comes first. "why" is what matched, unless that is the title.
 * @typedef {{port: Port, rank: number, why?: string}} Match
 */

/** @param {string} query As typed, or as pasted from this page, a finding or a dump. */
function readQuery(query) {
    const whole = query.trim().toLowerCase().split(/\s*(?:↔|<->)/)[0].replace(/^"([^"]*)"/, "$1");
    const ofPort = /^(.+?)(?:\s+port\s*(\d+)(?:\s*\(cage [^)]*\))?|\s*\[(\d+)\]|\s+cage\s*(\S+))$/;
    const [, name = whole, number, bracketed, cage] = ofPort.exec(whole) ?? [];
    const [, lid] = /^(?:lid\s*)?(\d+|0x[\da-f]{1,4})$/.exec(name) ?? [];
    // A short run of digits is in too many GUIDs to mean one.
    const [, hex] = /^(?:[shr]-|0x)?(?:…|\.\.\.)?([\da-f]{5,16})(?:…|\.\.\.)?$/.exec(name.replace(/:/g, "")) ?? [];
    const words = name.replace(/^(?:…|\.\.\.)/, "").split(/\s+/).filter(Boolean);

    return {whole, name, words, lid: Number(lid), hex, number: Number(number ?? bracketed), cage};
}

/**
 * @param {FabricNode} node
 * @param {ReturnType<typeof readQuery>} query
 * @returns {Match[]}
 */
function matchesIn(node, {name, words, lid, hex}) {
    const port = node.ports[0], real = realPortsOf(node);
    const holdsAll = (/** @type {string} */ text) => words.every(word => text.toLowerCase().includes(word));
    const holdsLid = (/** @type {Port} */ each) =>
        !!each.lid && lid >= each.lid && lid < each.lid + 2 ** (each.lmc ?? 0);

    if ([node.title, node.name, shortName(node), node.label].some(text => text?.toLowerCase() === name))
        return [{port, rank: 0}];
    if (real.some(holdsLid)) return [{port, rank: 1, why: real.some(each => each.lid === lid) ? "" : `Has LID ${lid}`}];
    if (holdsAll(shortName(node))) return [{port, rank: 2}];
    if (holdsAll(`${node.name} ${node.description ?? ""}`))
        return [{port, rank: 2, why: node.description ?? node.name}];

    const guid = hex && [
        node.guid, ...port.planes?.map(({chip}) => chip) ?? [], ...real.map(each => each.guid)
    ].find(each => each?.includes(hex));
    if (guid) return [{port, rank: 3, why: `GUID ${guid}`}];
    if (words.length > 1 && holdsAll(node.title)) return [{port, rank: 3}];

    return node.ports.flatMap(each => {
        const details = name.length >= 5 && (each.planes?.[0] ?? each).details;
        const heading = details && SEARCHED_DETAILS.find(heading => details[heading]?.toLowerCase().includes(name));
        return heading ? {port: each, rank: 4, why: `${heading} ${details[heading]}`} : [];
    });
}

/**
 * @param {FabricReport} report
 * @param {ReturnType<typeof readQuery>} query
 */
function matchesOf(report, query) {
    const {whole, number, cage} = query, nodes = [...report.nodes, ...report.directory.offMap.values()];
    const isAsked = (/** @type {Port} */ port) =>
        cage ? cageOf(port) === cage || cageOf(port)?.startsWith(`${cage}/`) : port.number === number;
    let found = query.words.length ? nodes.flatMap(node => matchesIn(node, query)) : [];

    if (cage || number) {
        const exact = found.filter(match => match.rank === 0);
        const ports = (exact.length ? exact : found)
                          .flatMap(match => match.port.node.ports.filter(isAsked).map(port => ({...match, port})));
        // A node's own name may end in "port 1".
        found = [
            ...nodes.filter(node => node.name.toLowerCase() === whole).map(node => ({port: node.ports[0], rank: -1})),
            ...ports
        ];
    }
    return found.sort((a, b) => a.rank - b.rank || byName(a.port.node, b.port.node));
}

/**
 * @param {string} text
 * @param {string} pattern
 */
function marked(text, pattern) {
    return text.split(new RegExp(`(${pattern})`, "i")).map((part, at) => at % 2 ? html("mark", {}, part) : part);
}

/**
 * @param {Match} match
 * @param {ReturnType<typeof readQuery>} query
 */
function resultFor({port, why}, {words: typed, hex, lid}) {
    const words = [hex ?? [], typed].flat().map(word => word.replace(/[^\w\u0080-\uffff]/g, "\\$&")).join("|");
    const {node} = port, lids = ofPorts(node, lidsOf);
    const homes = node.kind === "switch" ? "" : peersOf(node).map(nameOf).join(", ");
    const where = port.peer ? `To ${nameOf(port.peer)}` : homes ? `On ${homes}` : KIND_NAMES[node.kind];
    const findings = (port.number ? findingsAt(port) : findingsOfNode(node)).filter(each => each.severity !== "info");
    const rules = [...new Set(findings.map(finding => finding.rule))].join(", "), tone = toneOf(findings);

    return html(
        "a", {href: addressOf(port)}, ...marked(fullNameOf(port), words),
        html("small", {}, where, ...lids ? marked(` · LID ${lids}`, `\\b${lid}\\b`) : []),
        why && html("small", {}, ...marked(why, words)),
        rules && html("small", {class: `verdict ${tone}`}, badge(tone), rules));
}

const searchBox = () => /** @type {HTMLInputElement} */ (byId("search"));

/**
 * Lists what the box finds, and gives it.
 * @param {FabricReport} report
 */
function showResults(report) {
    const query = readQuery(searchBox().value), found = matchesOf(report, query);

    const [shown, more] = folded(`results ${query.whole}`, found, MOST_RESULTS);

    patch(byId("results"), [
        ...shown.map(match => resultFor(match, query)),
        more,
        !found.length && !!query.whole && html("small", {}, "Nothing has that name, port, GUID, LID or serial number"),
    ]);
    return found.map(match => match.port);
}

/** @param {() => void} changed */
function startSearch(changed) {
    const input = searchBox(), results = byId("results");

    input.addEventListener("input", changed);
    // Safari does not focus a link that is pressed, and the list would close before the click.
    results.addEventListener("mousedown", event => event.preventDefault());
    byId("finder").addEventListener("keydown", event => {
        const stops = [input, .../** @type {NodeListOf<HTMLElement>} */ (results.querySelectorAll("a, button"))];
        const at = stops.findIndex(stop => stop === event.target);

        if (event.key === "ArrowDown" || event.key === "ArrowUp") {
            stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
        } else if (event.key === "Enter" && at === 0) {
            stops[1]?.click();
        } else if (event.key === "Escape") {
            input.value = "";
            changed();
            byId("frame").focus();
        } else {
            return;
        }
        event.preventDefault();
        event.stopPropagation();
    });
}
