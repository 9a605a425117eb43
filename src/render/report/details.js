/* The panel about what is chosen: a node, a link, or a finding. */

const MOST_NOTES = 6;

const KIND_NAMES = {
    switch: "Switch",
    adapter: "Adapter",
    router: "Router",
    aggregation: "Aggregation node"
};

/** @type {(port: Port, text: string) => HTMLElement} */
const linkTo = (port, text) => html("a", {href: addressOf(port)}, text);

/** @type {(heading: Child, cells: Child[][], help?: string) => HTMLElement} */
const tableRow = (heading, cells, help = "") =>
    html("tr", {}, html("th", {scope: "row", title: help}, heading), ...cells.map(cell => html("td", {}, ...cell)));

/** @param {Count | undefined} count */
function countText(count) {
    if (Array.isArray(count)) return `≥ ${count[0].toLocaleString("en")}`;
    return count?.toLocaleString("en") ?? "unknown";
}

/** @param {string} key */
function counterName(key) {
    return key.replace(/_/g, " ").replace(/^(fec|vl15|qp1|.)/, start => start.toUpperCase());
}

/** @param {Port} port */
function stateText(port) {
    return [port.state ?? "unknown", port.physical_state].filter(Boolean).join(", ");
}

/** @param {Finding[]} findings */
function notesOn(findings) {
    const notes = findings.slice(0, MOST_NOTES).map(finding => {
        const rule = html("a", {href: addressOfFinding(finding)}, finding.rule);
        const advice = html("p", {class: "advice"}, finding.advice);
        return html("div", {class: `note ${finding.severity}`}, rule, finding.message, advice);
    });
    return [...notes, findings.length > MOST_NOTES && html("p", {}, `And ${findings.length - MOST_NOTES} more.`)];
}

/**
 * @param {Port} end
 * @param {number} counter
 */
function counterCell(end, counter) {
    const gain = end.gains?.[counter];
    return [countText(end.counts?.[counter]), !!gain && html("small", {}, `+${countText(gain)}`)];
}

/**
 * Counters that are zero at every end, or unknown, are only listed.
 * @param {FabricReport} report
 * @param {Port[]} ends
 */
function countersOf(report, ends) {
    /** @type {(counter: number, count: Count) => boolean} */
    const areAll = (counter, count) => ends.every(end => (end.counts?.[counter] ?? null) === count);
    const kinds = groupBy(report.counters.keys(), at => areAll(at, 0) ? "Zero" : areAll(at, null) ? "Unknown" : "");
    const names = report.counters.map(counter => counterName(counter.key));
    const rows =
        kinds.get("")?.map(at => tableRow(names[at], ends.map(end => counterCell(end, at)), report.counters[at].help));
    const lists = [...kinds].flatMap(([kind, some]) => kind ? `${kind}: ${some.map(at => names[at]).join(", ")}.` : []);

    if (ends.some(end => end.gains)) lists.unshift("+ is the rise while the check watched.");
    return {rows: rows ?? [], remarks: ends.some(end => end.counts) ? lists : ["No counters were read."]};
}

/**
 * A link's ends side by side, or one port.
 * @param {FabricReport} report
 * @param {Port[]} ends
 */
function endsTable(report, ends) {
    /** @type {(heading: string, textOf: (end: Port) => string | undefined) => Child} */
    const row = (heading, textOf) =>
        ends.some(textOf) && tableRow(heading, ends.map(end => [textOf(end) || "unknown"]));
    const percent = (/** @type {number | undefined} */ share) => share?.toString().concat("%");
    const counters = countersOf(report, ends), headings = new Set(ends.flatMap(end => Object.keys(end.details ?? {})));
    const table = fill(html("table", {class: "ends"}), [
        tableRow("Node", ends.map(end => [linkTo(end.node.ports[0], end.node.title)])),
        row("Port", end => String(end.number)),
        row("LID", end => (end.lid ?? end.node.ports[0].lid)?.toString()),
        row("State", stateText),
        row("Rate", rateOf),
        row("Sending", end => percent(end.load)),
        ends.some(end => end.wait) && row("Waiting", end => percent(end.wait)),
        ...[...headings].map(heading => row(heading, end => end.details?.[heading])),
        ...counters.rows,
    ]);

    return [table, ...counters.remarks.map(remark => html("p", {class: "rest"}, remark))];
}

/** @param {Port} port */
function portRow(port) {
    const tone = toneOf([...findingsAt(port), ...port.peer?.node.ports[0].findings ?? []]);
    const unlinked = port.is_far_end_unknown ? "Far end unknown" : stateText(port);
    const far = port.peer ? nameOf(port.peer) : unlinked;
    return tableRow(String(port.number), [[tone !== "plain" && badge(tone), linkTo(port, far)], [rateOf(port)]]);
}

/** @param {FabricNode} node */
function nodeTables(node) {
    /** @type {(heading: string, text: string | undefined) => Child} */
    const row = (heading, text) => !!text && tableRow(heading, [[text]]);
    const ports = node.ports.slice(1), linked = ports.filter(port => port.peer || port.is_far_end_unknown);
    const identity = [
        row("Name", node.short_name && node.name),
        row("Description", node.description),
        row("GUID", node.guid),
        row("Port GUID", ofPorts(node, "guid")),
        row("LID", ofPorts(node, "lid") || "unknown"),
        ...Object.entries(node.ports[0].details ?? {}).map(([heading, text]) => row(heading, text)),
    ];

    return [
        html("table", {}, ...identity),
        html("h3", {}, "Ports ", html("small", {}, `${linked.length} of ${ports.length} with a link`)),
        html("table", {class: "ports"}, ...ports.map(portRow)),
    ];
}

/**
 * @param {FabricReport} report
 * @param {Choice} choice
 * @returns {Child[]}
 */
function detailsOf(report, {finding, places}) {
    const [first] = places, names = places.map(nameOf);
    /** @type {(kind: string, title: Child[], others: Finding[]) => Child[]} */
    const top = (kind, title, others) =>
        [html("small", {}, kind), html("h2", {}, ...title), ...notesOn([...new Set([finding ?? [], others].flat())])];

    if (isLink(places) || (places.length === 1 && first.number)) {
        const heading = top(isLink(places) ? "Link" : "Port", placeNames(names, true), findingsAt(first));
        return [...heading, ...endsTable(report, places)];
    }
    if (places.length === 1) {
        const findings = first.node.ports.flatMap(findingsAt).sort((a, b) => a.index - b.index);
        return [...top(KIND_NAMES[first.node.kind], names, findings), ...nodeTables(first.node)];
    }
    const rows = places.map((port, at) => tableRow(String(at + 1), [[linkTo(port, names[at])], [rateOf(port)]]));
    return [
        ...top("Finding", [places.length ? counted(places.length, "place") : "Not on the map"], []),
        fill(html("table", {class: "ports"}), rows),
    ];
}

/**
 * @param {FabricReport} report
 * @param {Choice | undefined} choice
 */
function showDetails(report, choice) {
    const panel = byId("details"), hadFocus = panel.contains(document.activeElement);
    const close = html("a", {class: "close", href: "#", "aria-label": "Close", title: "Close (Esc)"}, "×");

    fill(panel, choice ? [close, ...detailsOf(report, choice)] : []);
    panel.hidden = !choice;
    panel.scrollTop = 0;
    if (hadFocus) (choice ? panel : byId("frame")).focus();
}
