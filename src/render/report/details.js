/* The panel about what is chosen: a node, a link, or a finding. */

const MOST_NOTES = 6, MOST_OWN_EVENTS = 4;

/** Longer values, such as serial numbers, stand below their heading. */
const LONGEST_BESIDE = 9;

const KIND_NAMES = {
    switch: "Switch",
    adapter: "Adapter",
    router: "Router",
    aggregation: "Aggregation node",
    absent: "Not in the fabric",
    host: "Host"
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
    if (isOffMap(port.node)) return "Not found";
    return [port.state ?? "unknown", port.physical_state].filter(Boolean).join(", ");
}

/**
 * @param {FabricReport} report
 * @param {Finding} finding
 * @param {boolean} namesPlace
 */
function noteOn(report, finding, namesPlace) {
    const {directory} = report, planned = finding.plan?.columns.map(({name, text}) => `${name}: ${text}`).join(" · ");

    return html(
        "div", {class: `note ${finding.severity}`, "data-key": finding.key},
        html("a", {href: addressOfFinding(report, finding)}, finding.rule),
        namesPlace && html("b", {}, ...placeOfFinding(finding)), directory.retitled(finding.message),
        html("p", {class: "advice"}, directory.retitled(finding.advice)), planned && html("small", {}, planned));
}

/**
 * @param {FabricReport} report
 * @param {Port[]} places
 * @param {Finding[]} findings
 */
function notesOn(report, places, findings) {
    const [shown, more] = folded(`notes ${places.slice(0, 1).map(keyOfPort)}`, findings, MOST_NOTES);
    const isElsewhere = (/** @type {Finding} */ finding) => finding.subjects.some(port => !places.includes(port));
    return [...shown.map(finding => noteOn(report, finding, isElsewhere(finding))), more];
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

/** @type {(port: Port, plane: number | undefined) => Port | undefined} */
const planeOf = (port, plane) => port.planes ? port.planes.find(each => each.plane === plane) : port;

/**
 * A link's ends side by side, or one port.
 * @param {FabricReport} report
 * @param {(Port & {plane?: number})[]} ends
 */
function endsTable(report, ends) {
    /** @type {(heading: string, textOf: (end: typeof ends[0]) => string | undefined) => Child} */
    const row = (heading, textOf) => ends.some(textOf) &&
        withAttributes(tableRow(heading, ends.map(end => [textOf(end) || "unknown"])),
                       {class: ends.some(end => (textOf(end) ?? "").length > LONGEST_BESIDE) ? "long" : ""});
    const percent = (/** @type {number | undefined} */ share) => share?.toString().concat("%");
    const counters = countersOf(report, ends), headings = new Set(ends.flatMap(end => Object.keys(end.details ?? {})));
    const table = fill(html("table", {class: "ends"}), [
        withAttributes(tableRow("Node", ends.map(end => [linkTo(end.node.ports[0], end.node.title)])), {class: "long"}),
        row("Port", end => end.number ? String(end.number) : ""),
        row("LID", end => lidsOf(end) ?? lidsOf(planeOf(end.node.ports[0], end.plane) ?? end)),
        row("State", stateText),
        row("Rate", rateOf),
        row("Sending", end => percent(end.load)),
        ends.some(end => end.wait) && row("Waiting", end => percent(end.wait)),
        ...[...headings].map(heading => row(heading, end => end.details?.[heading])),
        ...counters.rows,
    ]);

    return [table, ...counters.remarks.map(remark => html("p", {class: "rest"}, remark))];
}

/**
 * @param {FabricReport} report
 * @param {Port[]} ends
 */
function linkTables(report, ends) {
    const planes = [...new Set(ends.flatMap(end => end.planes ?? []).map(({plane}) => plane))].sort();

    if (!planes.length) return endsTable(report, ends);
    return planes.flatMap(
        plane => [html("h3", {}, `Plane ${plane}`), ...endsTable(report, ends.flatMap(end => planeOf(end, plane) ?? [
                  ]))]);
}

/**
 * A switch that shares its name is called as on its tile.
 * @param {Port} port
 */
function briefNameOf(port) {
    return port.node.label?.startsWith("0x") ? `${port.node.label} port ${port.number}` : nameOf(port);
}

/** @param {Port} port */
function portRow(port) {
    const ofAdapter = port.peer && port.peer.node.kind !== "switch" ? port.peer.node.ports[0].findings : [];
    const findings = [...findingsAt(port), ...ofAdapter];
    const tone = toneOf(findings), rules = [...new Set(findings.map(finding => finding.rule))].join(", ");
    const unlinked = port.is_far_end_unknown ? "Far end unknown" : port.state ? stateText(port) : "No link";
    const far = linkTo(port, port.peer ? briefNameOf(port.peer) : unlinked), isFaulty = tone !== "plain";
    const cells =
        [[isFaulty && badge(tone), far, isFaulty && html("small", {}, rules)], [cageOf(port)], [rateOf(port)]];

    return withAttributes(tableRow(String(port.number), cells), {class: tone});
}

/** @type {(heading: string, text: string | undefined) => Child} */
const factRow = (heading, text) => !!text && tableRow(heading, [[text]]);

/** @param {FabricNode} node */
function nodeTables(node) {
    const ports = node.ports.slice(1).filter(port => !port.is_plane), chips = node.ports[0].planes;
    const linked = ports.filter(port => port.peer || port.is_far_end_unknown);
    const own = chips ?? [node.ports[0]], headings = new Set(own.flatMap(port => Object.keys(port.details ?? {})));
    const valuesOf =
        (/** @type {string} */ heading) => [...new Set(own.map(port => port.details?.[heading] ?? "unknown"))];
    const identity = [
        factRow("Name", node.short_name && node.name),
        factRow("Description", node.description),
        ...chips?.map(({plane, chip}) => factRow(`Plane ${plane}`, chip)) ?? [factRow("GUID", node.guid)],
        factRow("Port GUID", ofPorts(node, port => port.guid)),
        factRow("LID", ofPorts(node, lidsOf) || "unknown"),
        ...[...headings].map(heading => factRow(heading, valuesOf(heading).join(", "))),
    ];
    const heads = html("tr", {}, ...["", "To", "Cage", "Rate"].map(text => html("th", {scope: "col"}, text)));
    const rows = ports.map(portRow), faulty = rows.filter(row => row.className !== "plain");

    return [
        html("table", {}, ...identity),
        html(
            "h3", {}, "Ports ",
            html(
                "small", {}, `${linked.length} of ${ports.length} with a link`, faulty.length > 0 && ", faults first")),
        html("table", {class: "ports"}, ports.some(cageOf) && heads, ...new Set([...faulty, ...rows])),
    ];
}

/** @param {Port[]} places */
function placesTable(places) {
    const rows = places.map((port, at) => {
        const remark = isOffMap(port.node) ? KIND_NAMES[port.node.kind] : rateOf(port);
        const serial = port.details?.[MODULE_SERIAL];
        return tableRow(
            String(at + 1), [[linkTo(port, fullNameOf(port)), serial && html("small", {}, serial)], [remark]]);
    });
    return places.length > 0 && fill(html("table", {class: "ports"}), rows);
}

/**
 * Of a host, its adapters; of a node that is absent, the ports that miss it.
 * @param {FabricNode} node
 */
function offMapTables(node) {
    const touched = findingsOfNode(node).flatMap(finding => finding.places).filter(port => !isOffMap(port.node));
    const places = node.adapters?.map(adapter => adapter.ports[0]) ?? [...new Set(touched)];

    return [
        html("table", {}, !node.adapters && factRow("GUID", node.guid)),
        places.length > 0 && html("h3", {}, node.adapters ? "Adapters that were found" : "Ports that lack it"),
        placesTable(places),
    ];
}

/**
 * @param {FabricReport} report
 * @param {Port[]} places
 */
function ownHistory(report, places) {
    if (!report.history || places.every(isLeftOut)) return [];

    const events = eventsAt(report, report.history, places);
    const [shown, more] = folded(`events ${keyOfPort(places[0])}`, events, MOST_OWN_EVENTS);
    const unrecorded = unrecordedNote(report, report.history);
    const count = events.length || unrecorded ? counted(events.length, "event") : "Nothing happened";

    return [
        html(
            "h3", {}, "History ",
            html("small", {}, `${count} since ${localTime(startOf(report.history)).slice(5, 16)}`)),
        unrecorded,
        events.length > 0 && timeline(report, report.history, events, 4),
        fill(html("div", {class: "own-events"}), shown.flatMap(event => eventItem(report, event, places))),
        more,
    ];
}

/**
 * @param {FabricReport} report
 * @param {Choice} choice
 * @returns {Child[]}
 */
function detailsOf(report, {finding, places: all, gone}) {
    const isOfOneAbsent = finding?.subjects.length === 1 && isOfAbsent(finding) && !finding.isLink;
    const places = isOfOneAbsent ? finding.subjects : all, areEnds = finding?.isLink || isLink(places);
    const [first] = places, names = placeNames(places.map(nameOf), true);
    /** @type {(kind: string, title: Child[], others: Finding[]) => Child[]} */
    const top = (kind, title, others) =>
        [html("small", {}, kind),
         html("h2", {}, ...title),
         gone && html("p", {class: "note plain"}, gone),
         places.length > 0 && places.every(isLeftOut) &&
             html("p", {class: "note plain"}, "Outside the scope: it was not checked."),
         ...notesOn(report, places, [...new Set([finding ?? [], others].flat())]),
    ];

    if (places.length === 1 && (!first.number || isOffMap(first.node))) {
        const {node} = first, tables = isOffMap(node) ? offMapTables(node) : nodeTables(node);
        const heading = top(KIND_NAMES[node.kind], [node.title], findingsOfNode(node));
        return [...heading, ...ownHistory(report, [node.ports[0]]), ...tables];
    }
    if (areEnds || places.length === 1) {
        const kind = isLink(places) ? "Link" : areEnds ? "Link that is not there" : "Port";
        const heading = top(kind, names, places.flatMap(findingsAt));
        return [...heading, ...ownHistory(report, places), ...linkTables(report, places)];
    }
    return [
        ...top("Finding", [places.length ? counted(places.length, "place") : "Not on the map"], []),
        placesTable(places), ...finding?.subjects.length ? ownHistory(report, finding.subjects) : []
    ];
}

/**
 * @param {FabricReport} report
 * @param {Choice | undefined} choice
 */
function showDetails(report, choice) {
    const panel = byId("details");
    const close = html("a", {class: "close", href: "#", "aria-label": "Close", title: "Close (Esc)"}, "×");

    patch(panel, choice ? [close, ...detailsOf(report, choice)] : []);
    panel.hidden = !choice;
}
