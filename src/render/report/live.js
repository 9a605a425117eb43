/* A server's page asks for newer sweeps, and says how old the one that it shows is. */

const LEAST_PAUSE = 1000, LONGEST_PAUSE = 5000, LONGEST_WAIT = 15000;

/** A sweep is overdue after so many intervals, and the time that a large one may take. */
const OVERDUE_INTERVALS = 3, SWEEP_ALLOWANCE = 30000;

/** The server answered, with its reason for having nothing. */
class Refusal extends Error {}

/**
 * Addresses are relative, so that a proxy may put the server below a path.
 * @param {string} address
 */
async function ask(address) {
    const patience = new AbortController();

    setTimeout(() => patience.abort(), LONGEST_WAIT);

    const response = await fetch(address, {cache: "no-store", signal: patience.signal});
    const text = await response.text();

    if (response.ok) return text;
    if (response.headers.get("Content-Type") === "application/json") throw new Refusal(JSON.parse(text).error);
    throw new Error(response.statusText);
}

class Live {
    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        this.days = SPANS[0];
        /** Why there is no newer sweep, and why there are no newer events. */
        this.alarm = this.trouble = "";
        /** When the sweep that is shown ended, by the reader's clock, which need not agree with the server's. */
        this.sweptAt = NaN;
        /** The sweep and the span of the events that are shown. */
        this.eventsOf = "";

        setInterval(() => this.showAge(), 1000);
        this.keepAsking();
    }

    interval() {
        return 1000 * (this.page.report.live?.interval_seconds ?? 0);
    }

    async keepAsking() {
        for (;;) {
            try {
                await this.askForSweep();
                this.alarm = "";
            } catch (error) {
                const isRefusal = error instanceof Refusal;
                this.alarm = isRefusal ? `The server has no sweep: ${error.message}` : "The server does not answer";
            }
            this.showAge();
            if (!this.alarm) await this.askForEvents();
            await new Promise(
                go => setTimeout(go, Math.min(Math.max(this.interval() / 2, LEAST_PAUSE), LONGEST_PAUSE)));
        }
    }

    async askForSweep() {
        /** @type {{sweep_time: string, sweep_age_seconds: number}} */
        const check = JSON.parse(await ask("check.json")), {page} = this;
        const serverAhead = Date.parse(check.sweep_time) + 1000 * check.sweep_age_seconds - Date.now();

        if (check.sweep_time !== page.report.live?.sweep_time) {
            const [, data] = /[<]script id="data"[^>]*>([^<]*)/.exec(await ask("./")) ?? [];
            const report = readReport(data);

            if (report.version !== page.report.version) location.reload();
            page.replace(report);
        }
        this.sweptAt = Date.parse(page.report.live?.sweep_time ?? "") - serverAhead;
    }

    async askForEvents() {
        const {days, page} = this, {live} = page.report, wanted = `${live?.sweep_time} ${days}`;

        if (!live?.has_history || wanted === this.eventsOf) return;
        try {
            const answer = JSON.parse(await ask(`events.json?since=${days}d`));

            if (days !== this.days) return;
            page.report.history = {...answer, since: new Date(Date.parse(live.sweep_time) - days * DAY).toISOString()};
            this.eventsOf = wanted;
            this.trouble = "";
        } catch (error) {
            this.trouble = error instanceof Refusal ? error.message : "the server does not answer";
        }
        page.show();
    }

    /** @param {number} days */
    lookBack(days) {
        this.days = days;
        this.page.show();
        this.askForEvents();
    }

    showAge() {
        const age = Math.max(Date.now() - this.sweptAt, 0), line = byId("freshness");
        const isOverdue = age > OVERDUE_INTERVALS * this.interval() + SWEEP_ALLOWANCE;
        const alarm = this.alarm || (isOverdue ? "The next sweep is overdue" : "");
        const swept =
            Number.isNaN(age) ? "" : `${alarm ? "This sweep is" : "Live. The sweep is"} ${spanText(age)} old.`;

        patch(line, [alarm && html("b", {role: "alert"}, alarm.replace(/\.?$/, ". ")), swept]);
        line.hidden = !line.firstChild;
        line.className = alarm ? "error" : "plain";
        document.title = (alarm ? "Stale: " : "") + titleOf(this.page.report);
    }
}
