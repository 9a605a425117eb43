/* The verdict, the summary and the list of findings. */

const PLACES_NAMED = 3;

/** @type {Record<Severity, number>} How many of a rule's findings show before "Show all". */
const FIRST_SHOWN = {
    error: 8,
    warning: 5,
    info: 2
};

/**
 * @param {string[]} names
 * @param {boolean} areEnds
 */
function placeNames(names, areEnds, most = PLACES_NAMED) {
    const named = names.slice(0, most), more = names.length - named.length;
    const parts = named.flatMap((name, at) => [at > 0 && (areEnds ? " ↔ " : ", "), html("span", {}, name)]);
    return more ? [...parts, ` and ${more} more`] : parts;
}

/** @param {Finding} finding */
function placeOfFinding({places, subjects, isLink}) {
    return placeNames((isLink ? places : subjects).map(fullNameOf), isLink);
}

/** @type {(finding: Finding) => boolean} */
const isOfAbsent = finding => finding.subjects.some(port => isOffMap(port.node));

/** @param {FabricReport} report */
function verdictOf(report) {
    const counts = ["error", "warning"].flatMap(severity => {
        const count = report.findings.filter(finding => finding.severity === severity).length;
        return count ? [", ", html("span", {class: severity}, counted(count, severity))] : [];
    });
    return counts.length ? counts.slice(1) : [report.complete ? "No faults found" : "No faults in what was read"];
}

/** @type {(report: FabricReport) => number} */
const sweptAt = report => report.live ? Date.parse(report.live.sweep_time) : report.swept_seconds * 1000;

/** @param {FabricReport} report */
function showSummary(report) {
    const swept = sweptAt(report);
    const accepted = report.summary.findings_accepted;
    const notRun = [...groupBy(report.summary.rules_not_run, entry => entry.reason)].map(([reason, entries]) => {
        const rules = entries.map(entry => entry.rule).join(", ");
        return html("p", {}, `Not checked: ${rules} (${reason}).`);
    });

    patch(
        byId("source"),
        [html("b", {}, report.title), swept > 0 && `${localTime(swept).slice(0, 16)} ${zoneOf(swept)}`]);
    patch(byId("verdict"), verdictOf(report));
    patch(byId("summary"), [
        !report.complete && html("b", {}, "Incomplete: not everything could be read."),
        ...report.directory.retitled(report.summary_text).trim().split("\n").map(line => html("p", {}, line)),
        accepted > 0 && html("p", {}, `${counted(accepted, "more finding")} accepted.`),
    ]);
    byId("page").classList.toggle("is-of-job", !!report.summary.job);
    patch(byId("notes"), [...notRun, html("p", {}, `rdmascope ${report.version}`)]);
    document.title = titleOf(report);
}

/** @type {(report: FabricReport) => string} */
const titleOf = report => `${visible(report.title)}: ${byId("verdict").textContent}`;

/**
 * Advice stands once, after the findings that share it.
 * @param {FabricReport} report
 * @param {Finding[]} findings
 * @param {Finding} [current]
 */
function findingItems(report, findings, current) {
    return findings.flatMap((finding, at) => {
        const place = html("b", {}, ...placeOfFinding(finding)), isLast = finding.advice !== findings[at + 1]?.advice;
        const attributes = {class: "finding", href: addressOfFinding(report, finding)};
        const item = html("a", attributes, place, report.directory.retitled(finding.message));
        const advice = isLast && finding.advice && report.directory.retitled(finding.advice);

        if (finding === current) item.setAttribute("aria-current", "true");
        return [item, advice && html("p", {class: "advice"}, advice)];
    });
}

/**
 * @param {FabricReport} report
 * @param {Finding | undefined} current Its group unfolds if that hides it.
 * @param {boolean} all
 */
function showFindings(report, current, all) {
    const rules = groupBy(report.findings, finding => `${finding.severity} ${finding.rule}`);

    patch(byId("findings"), [...rules].map(([name, findings]) => {
        const {rule, severity} = findings[0], count = counted(findings.length, severity === "info" ? "note" : severity);

        if (current && findings.indexOf(current) >= FIRST_SHOWN[severity]) unfolded.add(name);

        const [shown, more] = folded(name, findings, all ? Infinity : FIRST_SHOWN[severity]);
        const heading = html("h2", {}, badge(severity), rule, html("small", {}, count));
        return fill(html("section", {"data-key": name}), [heading, ...findingItems(report, shown, current), more]);
    }));
}

/**
 * What the map cannot show stands above it.
 * @param {FabricReport} report
 */
function showAbsent(report, all = false) {
    const losses = report.findings.filter(finding => finding.severity !== "info" && isOfAbsent(finding));
    const [shown, more] = folded("absent", losses, all ? Infinity : 4);
    const links = shown.map(finding => {
        const nodes = [...new Set(finding.subjects.map(port => port.node).filter(isOffMap))];
        const name = (nodes[0].kind === "host" ? "Part of " : "") + nodes[0].title;
        const attributes = {class: finding.severity, href: addressOfFinding(report, finding)};
        return html(
            "a", attributes, badge(finding.severity), name, nodes.length > 1 && ` and ${nodes.length - 1} more`);
    });

    patch(byId("absent"), losses.length ? [html("b", {}, "Absent"), ...links, more] : []);
}
