/* The reader's place. What is chosen lives in the address, and the rest in its entry of the browser's history. */

/**
 * @typedef {"chart" | "work" | "events"} View
 * @typedef {{viewpoint: Viewpoint, view: View, search: string, isSearching: boolean, scrolled: number}} Place
 */

/** Browsers limit how often an entry may be rewritten. */
const SAVE_DELAY = 300;

class Page {
    /** @param {FabricReport} report */
    constructor(report) {
        this.report = report;
        /** @type {View} */
        this.view = "chart";
        /** Whether the map marks what the search finds, in place of what is chosen. */
        this.isSearching = false;
        this.isPrinting = false;
        this.saveTimer = 0;

        // The map takes the room that this leaves.
        showAbsent(report);
        this.map = new FabricMap(report, {
            clicked: port => this.go(port ? addressOf(port) : "", "map"),
            moved: () => {
                clearTimeout(this.saveTimer);
                this.saveTimer = setTimeout(() => this.save(), SAVE_DELAY);
            },
        });
        this.live = report.live && location.protocol !== "file:" ? new Live(this) : undefined;
    }

    showViews() {
        const {report, view} = this, hasEvents = report.history || (this.live && report.live?.has_history);
        const count = (/** @type {number | undefined} */ number) => !!number && html("small", {}, ` ${number}`);

        patch(byId("views"), [
            choiceButton("m", view === "chart", "Map"),
            choiceButton("w", view === "work", "Work list", count(report.work_reasons.length)),
            hasEvents && choiceButton("e", view === "events", "Events", count(report.history?.events.length)),
        ]);
        byId("page").dataset.view = view;
        if (view === "work" || this.isPrinting) showWork(report, this.isPrinting);
        if (view === "events") showEvents(report, this.live);
    }

    /** Brings all but the camera up to date, and gives the box of what the map marks. */
    show() {
        const {report} = this;

        // An event may name a node that nothing else does.
        for (const event of report.history?.events ?? []) event.ports.forEach(named => report.directory.portOf(named));

        const choice = choiceAt(report, location.hash), found = showResults(report);
        const marked = this.isSearching && found.length ? found : choice?.places ?? [];

        showSummary(report);
        this.live?.showAge();
        showFindings(report, choice?.finding, report.all || this.isPrinting);
        showAbsent(report, this.isPrinting);
        showDetails(report, choice);
        this.showViews();
        return this.map.choose(this.isPrinting ? [] : marked);
    }

    /** @param {FabricReport} report Of a later sweep. */
    replace(report) {
        report.history = report.live?.has_history ? this.report.history : undefined;
        this.report = report;
        this.map.replace(report);
        this.show();
    }

    /** @param {View} view */
    turnTo(view) {
        this.view = view;
        this.showViews();
        this.save();
        byId(view === "chart" ? "frame" : view).focus({preventScroll: true});
    }

    search() {
        this.isSearching = true;
        this.show();
        if (byId("results").querySelector("a")) this.map.camera.show(this.map.camera.bounds);
    }

    /** @returns {Place} */
    place() {
        const {view, isSearching} = this, scrolled = byId("details").scrollTop;
        return {viewpoint: this.map.camera.viewpoint(), view, search: searchBox().value, isSearching, scrolled};
    }

    save() {
        if (!this.isPrinting) history.replaceState(this.place(), "");
    }

    /** @param {Place} place */
    returnTo(place) {
        this.view = place.view;
        this.isSearching = place.isSearching;
        searchBox().value = place.search;
        this.show();
        this.map.camera.returnTo(place.viewpoint);
        byId("details").scrollTop = place.scrolled;
        if (place.isSearching && place.search) searchBox().focus({preventScroll: true});
    }

    /**
     * @param {string} address
     * @param {string} from The ID of the part of the page that led there.
     */
    go(address, from) {
        this.save();
        if (address !== location.hash) history.pushState(null, "", location.href.replace(/#.*/, "") + address);
        if (from === "findings" || from === "results") this.view = "chart";
        this.follow(from);
        if (from === "results") byId("frame").focus({preventScroll: true});
        // On a phone the details cover the lower half.
        if (address && (from === "results" || from === "map")) byId("tools").scrollIntoView();
    }

    /** @param {string} from */
    follow(from) {
        const {camera} = this.map, details = byId("details"), hadFocus = details.contains(document.activeElement);
        const finding = choiceAt(this.report, location.hash)?.finding;

        if (finding) history.replaceState(null, "", addressOfFinding(this.report, finding));
        this.isSearching = false;

        const box = this.show();

        if (box && from === "map")
            camera.holdOn(box);
        else if (box || camera.subject)
            camera.show(box ?? camera.bounds);
        details.scrollTop = 0;
        if (hadFocus) (details.hidden ? byId("frame") : details).focus({preventScroll: true});
        if (from !== "work") byId("findings").querySelector("[aria-current]")?.scrollIntoView({block: "nearest"});
        this.save();
    }

    /** @param {Place | null} place That of the history's entry, if the reader has been there. */
    arrive(place) {
        if (place)
            this.returnTo(place);
        else
            this.follow("");
    }

    /** Paper gets every finding and the whole map, whatever the screen shows. */
    preparePrinting() {
        /** @type {Place | undefined} */
        let before;
        let scrolled = 0;

        window.addEventListener("beforeprint", () => {
            before ??= this.place();
            scrolled = byId("side").scrollTop;
            this.isPrinting = true;
            document.body.classList.add("is-printing");
            this.show();
            this.map.camera.show(this.map.camera.bounds);
        });
        window.addEventListener("afterprint", () => {
            this.isPrinting = false;
            document.body.classList.remove("is-printing", "is-printing-work");
            if (before) this.returnTo(before);
            byId("side").scrollTop = scrolled;
            before = undefined;
        });
    }
}
