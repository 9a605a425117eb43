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
function placeNames(names, areEnds) {
    const named = names.slice(0, PLACES_NAMED), more = names.length - named.length;
    const parts = named.flatMap((name, at) => [at > 0 && (areEnds ? " ↔ " : ", "), html("span", {}, name)]);
    return more ? [...parts, ` and ${more} more`] : parts;
}

/** @param {Finding} finding */
function placeOfFinding(finding) {
    const isOnMap = finding.places.length === finding.ports.length;
    const names = isOnMap ? finding.places.map(nameOf) : finding.ports.map(({name, port}) => portName(name, port));
    return placeNames(names, isLink(finding.places));
}

/** @param {FabricReport} report */
function verdictOf(report) {
    const counts = ["error", "warning"].flatMap(severity => {
        const count = report.findings.filter(finding => finding.severity === severity).length;
        return count ? [", ", html("span", {class: severity}, counted(count, severity))] : [];
    });
    return counts.length ? counts.slice(1) : [report.complete ? "No faults found" : "No faults in what was read"];
}

/** @param {FabricReport} report */
function showSummary(report) {
    const swept = new Date(report.swept_seconds * 1000).toISOString().replace("T", " ").slice(0, 16);
    const accepted = report.summary.findings_accepted;
    const notRun = [...groupBy(report.summary.rules_not_run, entry => entry.reason)].map(([reason, entries]) => {
        const rules = entries.map(entry => entry.rule).join(", ");
        return html("p", {}, `Not checked: ${rules} (${reason}).`);
    });

    fill(byId("source"), [html("b", {}, report.title), report.swept_seconds > 0 && `${swept} UTC`]);
    fill(byId("verdict"), verdictOf(report));
    fill(byId("summary"), [
        !report.complete && html("b", {}, "Incomplete: not everything could be read."),
        report.summary_text.replace(/\n/g, " "),
        accepted > 0 && `${counted(accepted, "more finding")} accepted.`,
    ]);
    fill(byId("notes"), [...notRun, html("p", {}, `rdmascope ${report.version}`)]);
    document.title = `${visible(report.title)}: ${byId("verdict").textContent}`;
}

/**
 * Advice stands once, after the findings that share it.
 * @param {Finding[]} findings
 */
function findingItems(findings) {
    return findings.flatMap((finding, at) => {
        const place = html("b", {}, ...placeOfFinding(finding)), isLast = finding.advice !== findings[at + 1]?.advice;
        const item = html("a", {class: "finding", href: addressOfFinding(finding)}, place, finding.message);
        return isLast && finding.advice ? [item, html("p", {class: "advice"}, finding.advice)] : [item];
    });
}

/**
 * @param {Finding[]} findings Of one rule and severity.
 * @param {boolean} all
 */
function ruleSection(findings, all) {
    const {rule, severity} = findings[0], section = html("section");
    const count = counted(findings.length, severity === "info" ? "note" : severity);
    const heading = html("h2", {}, badge(severity), rule, html("small", {}, count));
    const shown = all || findings.length <= FIRST_SHOWN[severity] + 1 ? findings.length : FIRST_SHOWN[severity];
    const more = html("button", {class: "more"}, `Show all ${findings.length}`);

    more.addEventListener("click", () => {
        fill(section, [heading, ...findingItems(findings)]);
        markCurrentFinding();
        section.querySelectorAll("a")[shown].focus();
    });
    return fill(section, [heading, ...findingItems(findings.slice(0, shown)), shown < findings.length && more]);
}

/** @param {FabricReport} report */
function showFindings(report) {
    const rules = groupBy(report.findings, finding => `${finding.severity} ${finding.rule}`);
    fill(byId("findings"), [...rules.values()].map(findings => ruleSection(findings, report.all)));
}

function markCurrentFinding() {
    for (const link of byId("findings").querySelectorAll("a")) {
        if (link.hash === location.hash)
            link.setAttribute("aria-current", "true");
        else
            link.removeAttribute("aria-current");
    }
}
