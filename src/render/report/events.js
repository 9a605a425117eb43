/* What happened: the timeline, the list of events, and those of one link or node. */

/**
 * As in `events --json`.
 * @typedef {object} FabricEvent
 * @property {string} time
 * @property {string | null} [end] Null while it lasts.
 * @property {string} event
 * @property {string} [rule]
 * @property {Severity} [severity]
 * @property {string} message
 * @property {NamedPort[]} ports
 * @property {NamedPort[]} [old_ports]
 * @property {NamedPort[][]} [links]
 */

/**
 * @typedef {object} FabricHistory
 * @property {string} since
 * @property {string} first_sweep
 * @property {string} last_sweep
 * @property {number} left_out The oldest events, of too many.
 * @property {FabricEvent[]} events
 */

const MOST_EVENTS = 200, MINUTE = 60000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

/** A history whose last sweep is older than the report's by more than this is said to have stopped. */
const LONGEST_UNSAID = 10 * MINUTE;

/** A timeline has so many places across, and draws one mark for the events that share one. */
const TIMELINE_STEPS = 400, LANE_HEIGHT = 18;

const LANES = ["Findings", "Errors", "Changes"];

/** The spans that a server's page offers, in days. */
const SPANS = [1, 7, 30];

/**
 * "2027-01-05 03:00:00", by the reader's clock.
 * @param {number} time
 */
function localTime(time) {
    return new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().replace("T", " ").slice(0, 19);
}

/** @param {number} time */
function zoneOf(time) {
    const ahead = -new Date(time).getTimezoneOffset(), clock = new Date(Math.abs(ahead) * MINUTE).toISOString();
    return ahead ? `UTC${ahead > 0 ? "+" : "-"}${clock.slice(11, 16)}` : "UTC";
}

/** @param {number} length */
function spanText(length) {
    if (length < 2 * MINUTE) return `${Math.round(length / 1000)} s`;
    if (length < 2 * HOUR) return `${Math.round(length / MINUTE)} min`;
    return length < 2 * DAY ? `${Math.round(length / HOUR)} h` : `${Math.round(length / DAY)} days`;
}

/**
 * From when no event is missing: so a time whose events were left out does not look quiet.
 * @param {FabricHistory} history
 */
function startOf({since, first_sweep, left_out, events}) {
    return Math.max(Date.parse(since), Date.parse(first_sweep), left_out ? Date.parse(events[0].time) : 0);
}

/**
 * Nor does a time that nobody recorded.
 * @param {FabricReport} report
 * @param {FabricHistory} history
 */
function unrecordedNote(report, history) {
    const last = Date.parse(history.last_sweep);

    return sweptAt(report) - last > LONGEST_UNSAID &&
        html("p", {class: "note warning"}, `Nothing has been recorded since ${localTime(last).slice(0, 16)}.`);
}

/** @type {(event: FabricEvent) => string} */
const laneOf = event => event.rule ? "Findings" : event.event === "errors-rose" ? "Errors" : "Changes";

/** @type {(event: FabricEvent) => NamedPort[]} */
const portsOfEvent = event => [...event.ports, ...event.old_ports ?? [], ...event.links?.flat() ?? []];

/** @type {(history: FabricHistory) => FabricEvent[]} */
const newestFirst = history => [...history.events].reverse().sort((a, b) => Date.parse(b.time) - Date.parse(a.time));

/**
 * A node has those of all its ports. A port has one of its whole node only if that took the link along.
 * @param {FabricReport} report
 * @param {FabricHistory} history
 * @param {Port[]} places
 */
function eventsAt({directory}, history, places) {
    const nodes = places.flatMap(({node}) => node.adapters ?? node), ports = new Set(places);
    const whole = new Set(places.flatMap(({node, number}) => number ? [] : [node, ...node.adapters ?? []]));
    const guids = new Set(nodes.flatMap(each => [each.guid, ...each.ports[0].planes?.map(({chip}) => chip) ?? []]));
    const isHere = (/** @type {NamedPort} */ named) =>
        guids.has(named.guid ?? "") && (whole.has(directory.nodeOf(named)) || ports.has(directory.portOf(named)));

    return newestFirst(history).filter(event => portsOfEvent(event).some(isHere));
}

/**
 * @param {FabricReport} report
 * @param {FabricEvent} event
 */
function addressOfEvent(report, event) {
    const [named] = portsOfEvent(event);
    return named && addressOf(report.directory.portOf(named));
}

/**
 * @param {FabricReport} report
 * @param {FabricEvent} event
 * @param {Port[]} known Places that need no naming.
 */
function eventItem(report, event, known = []) {
    const places = event.ports.map(named => report.directory.portOf(named)), time = localTime(Date.parse(event.time));
    const areEnds = isLink(places) || (places.length === 2 && !event.rule && event.ports.every(({port}) => port));
    const links = event.links && counted(event.links.length, "link");
    const length = event.end ? `for ${spanText(Date.parse(event.end) - Date.parse(event.time))}` : "still so";
    const words = [links, report.directory.retitled(event.message ?? "").replace(/ -> /g, " → ")].filter(Boolean);
    const href = addressOfEvent(report, event), key = `${event.time} ${event.rule ?? event.event} ${href}`;

    const [shown, more] = folded(key, places.every(port => known.includes(port)) ? [] : places, PLACES_NAMED);
    const names = placeNames(shown.map(fullNameOf), areEnds, Infinity);
    const attributes = {class: "event", "data-key": key};
    const item = html(
        href ? "a" : "div", href ? {...attributes, href} : attributes,
        html("time", {datetime: event.time}, time.slice(5)),
        html(
            "span", {class: "what"}, event.severity && badge(event.severity), event.rule ?? event.event,
            event.rule && html("small", {}, ` ${length}`)),
        html("span", {class: "words"}, names.length > 0 && html("b", {}, ...names), words.join("; ")));

    return [item, more];
}

/**
 * Round times of the reader's day, at most so many.
 * @param {number} start
 * @param {number} end
 * @param {number} most
 */
function ticksBetween(start, end, most) {
    const steps = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY];
    const step = steps.find(step => (end - start) / step <= most) ?? Math.ceil((end - start) / most / DAY) * DAY;
    const ticks = [];

    for (let wall = Math.ceil((start - new Date(start).getTimezoneOffset() * MINUTE) / step) * step;; wall += step) {
        const written = new Date(wall).toISOString().slice(0, 16), time = Date.parse(written);
        if (!(time <= end)) return ticks;
        ticks.push({time, text: written.endsWith("00:00") ? written.slice(5, 10) : written.slice(11)});
    }
}

/**
 * A lane for each kind of event that there is. Times when nobody watched are shaded in all.
 * @param {FabricReport} report
 * @param {FabricHistory} history
 * @param {FabricEvent[]} events
 * @param {number} mostTicks
 */
function timeline(report, history, events, mostTicks) {
    const start = startOf(history), end = Math.max(Date.parse(history.last_sweep), start + 1000);
    const watched = events.filter(event => event.event !== "unwatched");
    const lanes = LANES.filter(lane => watched.some(event => laneOf(event) === lane));
    const height = Math.max(lanes.length, 1) * LANE_HEIGHT;
    const stepOf = (/** @type {number} */ time) =>
        Math.round(Math.min(Math.max((time - start) / (end - start), 0), 1) * (TIMELINE_STEPS - 2));
    const across = (/** @type {number} */ steps) => `${100 * steps / TIMELINE_STEPS}%`;
    const extentOf = (/** @type {FabricEvent} */ event) => {
        const from = stepOf(Date.parse(event.time));
        const to = stepOf(event.end === null ? end : Date.parse(event.end ?? event.time));
        return {x: across(from), width: across(Math.max(to - from, 2)), steps: to - from};
    };
    const alike = groupBy(watched, event => [laneOf(event), event.severity, ...Object.values(extentOf(event))].join());
    const longestFirst = [...alike.values()].sort((a, b) => extentOf(b[0]).steps - extentOf(a[0]).steps);
    const marks = longestFirst.map(([event, ...others]) => {
        const {x, width} = extentOf(event), y = lanes.indexOf(laneOf(event)) * LANE_HEIGHT + 3;
        const href = addressOfEvent(report, event), more = others.length ? `, and ${others.length} more` : "";
        const tip = `${localTime(Date.parse(event.time))} ${event.rule ?? event.event} ${event.ports[0]?.name ?? ""}`;
        const box = {class: `mark ${event.severity ?? "plain"}`, x, y, width, height: LANE_HEIGHT - 6};
        return svg("a", href ? {href, tabindex: -1} : {}, svg("rect", box, svg("title", {}, tip + more)));
    });
    const gaps = history.events.filter(event => event.event === "unwatched").map(event => {
        const {x, width} = extentOf(event);
        return svg("rect", {class: "unwatched", x, width, height}, svg("title", {}, event.message));
    });
    const ticks = ticksBetween(start, end, mostTicks).flatMap(({time, text}) => {
        const x = across(stepOf(time));
        return [svg("line", {x1: x, x2: x, y2: height + 3}), svg("text", {x, y: height + 15}, text)];
    });

    return html(
        "div", {class: "timeline", role: "img", "aria-label": "Timeline of the events below"},
        html("div", {}, ...lanes.map(lane => html("small", {}, lane))),
        fill(svg("svg", {height: height + 20}), [...gaps, ...ticks, ...marks]));
}

/**
 * @param {FabricReport} report
 * @param {{days: number, trouble: string} | undefined} live The span that a server is asked for, and why it gave none.
 */
function showEvents(report, live) {
    const {history} = report, events = history ? newestFirst(history) : [];
    const [shown, more] = folded("events", events, MOST_EVENTS), start = history ? startOf(history) : 0;
    const spans = live && SPANS.map(days => choiceButton(`days ${days}`, days === live.days, counted(days, "day")));
    const since = history && `${events.length} since ${localTime(start).slice(0, 16)} ${zoneOf(start)}, newest first`;
    const unrecorded = history && unrecordedNote(report, history);
    const older = events.length - shown.length + (history?.left_out ?? 0);

    patch(byId("events"), [
        html(
            "div", {class: "head"}, html("h2", {}, "Events ", html("small", {}, since)),
            spans && html("div", {class: "buttons"}, ...spans)),
        live?.trouble && html("p", {class: "note warning"}, `The history could not be read: ${live.trouble}`),
        unrecorded,
        history && events.length > 0 && timeline(report, history, events, byId("events").clientWidth < 600 ? 4 : 8),
        history && !events.length && !unrecorded && html("p", {class: "rest"}, "Nothing happened."),
        fill(html("div", {"data-key": "list"}), shown.flatMap(event => eventItem(report, event))),
        more,
        older > 0 && html("p", {class: "rest"}, `${counted(older, "older event")} not listed.`),
    ]);
}
