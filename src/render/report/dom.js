/* Elements are made here and nowhere else, and never from markup: so a name stays text. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Spells out the characters that would hide, or reverse the text after them.
 * @param {string} text
 */
function visible(text) {
    return text.replace(
        /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
        found => "\\u" + found.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
function fill(parent, children) {
    parent.replaceChildren();
    for (const child of children)
        if (child) parent.append(typeof child === "string" ? visible(child) : child);
    return parent;
}

/** @param {Node} node */
function identityOf(node) {
    const key = node instanceof Element && (node.getAttribute("data-key") ?? node.getAttribute("href"));
    return `${node.nodeName} ${key || ""}`;
}

/**
 * @param {ChildNode} old
 * @param {Node} model
 */
function makeLike(old, model) {
    if (old instanceof Element && model instanceof Element) {
        for (const name of old.getAttributeNames())
            if (!model.hasAttribute(name)) old.removeAttribute(name);
        for (const {name, value} of model.attributes) old.setAttribute(name, value);
        patch(old, [...model.childNodes]);
    } else if (old.nodeValue !== model.nodeValue) {
        old.nodeValue = model.nodeValue;
    }
    return old;
}

/**
 * As fill(), but what is there already stays: so do the focus, the selected text and the place scrolled to.
 * Its children must have no listeners of their own.
 * @param {Element} parent
 * @param {Child[]} children
 */
function patch(parent, children) {
    const old = groupBy([...parent.childNodes].reverse(), identityOf);
    const wanted = children.flatMap(child => {
        if (!child) return [];
        const model = typeof child === "string" ? new Text(visible(child)) : child;
        const like = old.get(identityOf(model))?.pop();
        return like ? makeLike(like, model) : model;
    });

    for (const node of [...old.values()].flat()) node.remove();
    /** @type {Node | null} */
    let next = parent.firstChild;
    for (const node of wanted) {
        if (node === next)
            next = node.nextSibling;
        else
            parent.insertBefore(node, next);
    }
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number>} attributes
 */
function withAttributes(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
    return fill(withAttributes(document.createElement(tag), attributes), children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
    return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @param {string} id */
function byId(id) {
    const element = document.getElementById(id);
    if (!element) throw new Error(`the page has no #${id}`);
    return element;
}

/** @param {string} tone */
function badge(tone) {
    return html("i", {class: `badge ${tone}`, role: "img", "aria-label": tone});
}

/**
 * @param {number} count
 * @param {string} one
 */
function counted(count, one, several = one + "s") {
    return `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
}

/**
 * In the order in which the keys first appear.
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
    /** @type {Map<Key, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item), group = groups.get(key) ?? [];
        group.push(item);
        groups.set(key, group);
    }
    return groups;
}

/**
 * Every button stands for a key, or for a word that main.js knows.
 * @type {(press: string, ...children: Child[]) => HTMLElement}
 */
const button = (press, ...children) => html("button", {"data-press": press, "data-key": press}, ...children);

/** @type {(press: string, isOn: boolean, ...children: Child[]) => HTMLElement} */
const choiceButton = (press, isOn, ...children) =>
    withAttributes(button(press, ...children), {"aria-pressed": String(isOn)});

/** @type {Set<string>} The long lists that the reader has unfolded. */
const unfolded = new Set();

/**
 * The start of a long list, and the button that shows the rest.
 * @template Item
 * @param {string} name
 * @param {Item[]} items
 * @param {number} most
 * @returns {[Item[], Child]}
 */
function folded(name, items, most) {
    if (unfolded.has(name) || items.length <= most + 1) return [items, false];

    const attributes = {class: "more", "data-unfold": name, "data-key": name};
    return [items.slice(0, most), html("button", attributes, `Show all ${items.length.toLocaleString("en")}`)];
}
