/* The work list. It is shown from the very CSV that is downloaded, which is that of `check --csv`. */

const MOST_TASKS = 200;

/**
 * No cell of ours has a line break or a tab.
 * @param {string} csv
 */
function csvRows(csv) {
    const cellsOf = (/** @type {string} */ line) => [...`,${line}`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
        ([, quoted, plain]) => quoted?.replace(/""/g, "\"") ?? plain);
    return csv.split("\n").filter(Boolean).map(cellsOf);
}

/**
 * By the names of the columns, and without the apostrophe that guards against a spreadsheet.
 * @param {string} csv
 */
function tasksOf(csv) {
    const [names, ...rows] = csvRows(csv);
    return rows.map(row => Object.fromEntries(row.map((cell, at) => [names[at], cell.replace(/^'(?= *[=+@-])/, "")])));
}

/**
 * @param {FabricReport} report
 * @param {Record<string, string>} task
 * @param {number} at
 */
function taskRow(report, task, at) {
    const reason = report.findings[report.work_reasons[at]];
    const words = (/** @type {string} */ column) => report.directory.retitled(task[column]);
    /** @type {(name: string, text: string) => Child} */
    const fact = (name, text) => !!text && html("p", {}, html("small", {}, `${name}: `), text);
    const endOf = (/** @type {string} */ side) => {
        const name = words(`${side}node`) + (task[`${side}port`] && ` port ${task[`${side}port`]}`);
        const label = task[`${side}label`], saysMore = label !== `cage ${task[`${side}port`]}`;
        const marks = [saysMore && label, task[`${side}serial`]].filter(Boolean).join(" · ");
        return name && html("p", {}, html("b", {}, name), marks && html("small", {}, marks));
    };
    const planned = Object.keys(task).filter(name => name.startsWith("plan: "));
    const cures = html("a", reason ? {href: addressOfFinding(report, reason)} : {}, task.cures.replace(/ /g, ", "));

    return html(
        "tr", {"data-key": reason?.key ?? ""}, html("th", {scope: "row"}, html("i", {class: "tick"}), String(at + 1)),
        html("td", {class: "where"}, fact("Rack", task.rack), endOf(""), endOf("other_")),
        html("td", {}, html("p", {}, words("what_to_do")), html("small", {}, badge(task.severity), cures)),
        html(
            "td", {}, task.should_be ? fact("Is", words("is")) : html("p", {}, words("is")),
            fact("Should be", words("should_be")),
            ...planned.map(name => fact(name.slice("plan: ".length), task[name]))));
}

/**
 * @param {FabricReport} report
 * @param {boolean} all
 */
function showWork(report, all) {
    const tasks = tasksOf(report.work_csv), [shown, more] = folded("work", tasks, all ? Infinity : MOST_TASKS);
    const heads = ["", "Where", "What to do", "Why"].map(text => html("th", {scope: "col"}, text));
    const tools = html(
        "div", {class: "buttons"}, button("copy", "Copy"), button("download", "Download CSV"),
        button("print", "Print"));
    const rows = fill(html("tbody"), shown.map((task, at) => taskRow(report, task, at)));

    patch(byId("work"), [
        html(
            "div", {class: "head"}, html("h2", {}, "Work list ", html("small", {}, counted(tasks.length, "task"))),
            tools),
        tasks.length ? html("table", {}, html("thead", {}, html("tr", {}, ...heads)), rows) :
                       html("p", {class: "rest"}, "No finding asks for work."),
        more,
    ]);
}

/** @param {FabricReport} report */
function downloadWork(report) {
    const href = URL.createObjectURL(new Blob([report.work_csv], {type: "text/csv"}));

    html("a", {href, download: "work-list.csv"}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * With tabs, so that a spreadsheet takes it as cells. A page from plain HTTP has no navigator.clipboard.
 * @param {FabricReport} report
 */
function copyWork(report) {
    // A spreadsheet would unquote a cell that starts with a quote, and might find a formula in it.
    const cellOf = (/** @type {string} */ text) => text.startsWith("\"") ? `"${text.replace(/"/g, "\"\"")}"` : text;
    const text = csvRows(report.work_csv).map(row => row.map(cellOf).join("\t") + "\n").join("");
    const give = (/** @type {ClipboardEvent} */ event) => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
    };

    document.addEventListener("copy", give);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", give);
    byId("work").querySelector("[data-press=copy]")?.replaceChildren(isCopied ? "Copied" : "Cannot copy");
}
