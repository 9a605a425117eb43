/* What report.c wrote, with its references resolved. A member that is not known is absent. */

/**
 * @typedef {"info" | "warning" | "error"} Severity
 * @typedef {"plain" | "warning" | "error"} Tone
 * @typedef {number | [number] | null} Count In brackets if the counter is saturated.
 */

/**
 * Port 0 stands for its whole node.
 * @typedef {object} Port
 * @property {[number, number]} [to] The peer: its node's index, and its number.
 * @property {boolean} [is_far_end_unknown] It has a link, and who is behind it could not be read.
 * @property {string} [guid] If it is not the node's.
 * @property {number} [lid]
 * @property {string} [state]
 * @property {string} [physical_state] Of a port without a link.
 * @property {number} [width]
 * @property {string} [speed]
 * @property {number} [load] In percent.
 * @property {number} [wait] In percent.
 * @property {Count[]} [counts] One for each of the report's counters.
 * @property {Count[]} [gains] The same over the window, if any rose.
 * @property {Record<string, string>} [details] Further properties, by their headings.
 * @property {FabricNode} node Set here, as are those below.
 * @property {number} number
 * @property {Port} [peer]
 * @property {Finding[]} findings
 */

/**
 * @typedef {object} FabricNode
 * @property {string} name
 * @property {string} [short_name] Without what a managed switch puts around its name.
 * @property {string} [description] If it is not the name.
 * @property {string} guid
 * @property {"switch" | "adapter" | "router" | "aggregation"} kind
 * @property {number} tier 1 for a leaf; 0 if it is in none.
 * @property {Port[]} ports
 * @property {number} index Set here, as is the next.
 * @property {string} title The short name, with the end of the GUID if others have that name too.
 */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {Severity} severity
 * @property {string} message
 * @property {string} advice
 * @property {{guid: string, port: number, name: string}[]} ports
 * @property {Port[]} places Set here: those of its ports that the fabric has.
 * @property {number} index Set here.
 */

/**
 * @typedef {object} FabricReport
 * @property {string} title
 * @property {string} version
 * @property {number} swept_seconds Since the epoch; 0 if a file does not say.
 * @property {string} summary_text
 * @property {boolean} all
 * @property {boolean} complete
 * @property {{findings_accepted: number, rules_not_run: {rule: string, reason: string}[]}} summary
 * @property {Finding[]} findings
 * @property {{key: string, help: string}[]} counters
 * @property {FabricNode[]} nodes
 */

/**
 * What the address after "#" points at.
 * @typedef {{finding?: Finding, places: Port[]}} Choice
 */

/** @param {string} text */
function readReport(text) {
    /** @type {FabricReport} */
    const report = JSON.parse(text);
    const byGuid = groupBy(report.nodes, node => node.guid), namesakes = groupBy(report.nodes, shortName);

    report.nodes.forEach((node, index) => {
        node.index = index;
        node.title = shortName(node);
        if (namesakes.get(node.title)?.length !== 1) node.title += ` (${guidEnd(node)})`;
        node.ports.forEach((port, number) => {
            const peer = port.to && report.nodes[port.to[0]].ports[port.to[1]];
            Object.assign(port, {node, number, peer, findings: []});
        });
    });
    report.findings.forEach((finding, index) => {
        finding.index = index;
        finding.places = finding.ports.flatMap(({guid, port, name}) => {
            const twins = byGuid.get(guid) ?? [];
            return (twins.find(node => node.name === name) ?? twins[0])?.ports[port] ?? [];
        });
        for (const port of finding.places) port.findings.push(finding);
    });
    return report;
}

const naturalOrder = new Intl.Collator("en", {numeric: true});

/** @type {(a: FabricNode, b: FabricNode) => number} */
const byName = (a, b) => naturalOrder.compare(a.name, b.name) || a.index - b.index;

/** @param {FabricNode} node */
function peersOf(node) {
    return node.ports.flatMap(port => port.peer ?? []);
}

/**
 * Those of both ends of its link, worst first.
 * @param {Port} port
 */
function findingsAt(port) {
    return [...new Set([...port.findings, ...port.peer?.findings ?? []])].sort((a, b) => a.index - b.index);
}

/**
 * @param {Finding[]} findings
 * @returns {Tone}
 */
function toneOf(findings) {
    if (findings.some(finding => finding.severity === "error")) return "error";
    return findings.some(finding => finding.severity === "warning") ? "warning" : "plain";
}

/** @param {Port[]} places */
function isLink(places) {
    return places.length === 2 && places[0].peer === places[1];
}

/** @param {FabricNode} node */
function shortName(node) {
    return node.short_name ?? node.name;
}

/** @type {(node: FabricNode) => string} */
const guidEnd = node => "0x…" + node.guid.slice(-6);

/** @type {(name: string, number: number) => string} */
const portName = (name, number) => number ? `${name} port ${number}` : name;

/** @param {Port} port */
function nameOf(port) {
    return portName(port.node.title, port.number);
}

/**
 * @param {FabricNode} node
 * @param {"lid" | "guid"} member
 */
function ofPorts(node, member) {
    return node.ports.map(port => port[member]).filter(known => known !== undefined).join(", ");
}

/** @param {Port} port */
function rateOf(port) {
    return port.width || port.speed ? `${port.width ?? "?"}x ${port.speed ?? "?"}` : "";
}

/** @param {Port} port */
function addressOf(port) {
    return `#node-${port.node.index}` + (port.number ? `-port-${port.number}` : "");
}

/** @param {Finding} finding */
function addressOfFinding(finding) {
    return `#finding-${finding.index + 1}`;
}

/**
 * @param {FabricReport} report
 * @param {string} address
 * @returns {Choice | undefined}
 */
function choiceAt(report, address) {
    const [, kind, index, number] = /^#(finding|node)-(\d+)(?:-port-(\d+))?$/.exec(address) ?? [];
    if (kind === "finding") {
        const finding = report.findings[Number(index) - 1];
        return finding && {finding, places: finding.places};
    }
    const port = report.nodes[Number(index)]?.ports[Number(number ?? 0)];
    return port && {places: port.peer ? [port, port.peer] : [port]};
}
