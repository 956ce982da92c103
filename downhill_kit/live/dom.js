// Small helpers for the page's elements.

const PROBE = "downhill-probe";

export function make(parent, tag, className, attributes = {}) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  return element;
}

export function makeButton(parent, text, className, onClick) {
  const button = make(parent, "button", className, { type: "button" });
  button.textContent = text;
  button.onclick = onClick;
  return button;
}

// VS Code notices a download only if the link is in the page.
export function download(name, address) {
  const link = make(document.body, "a", "", { href: address, download: name });
  link.click();
  link.remove();
}

export function percent(fraction) {
  return `${100 * fraction}%`;
}

// A widget is made before it joins the page, and only a custom element is told when it does.
// Returns a function that gives up the wait.
export function whenInPage(element, act) {
  if (!customElements.get(PROBE)) {
    class Probe extends HTMLElement {
      connectedCallback() {
        this.remove();
        this.act();
      }
    }
    customElements.define(PROBE, Probe);
  }
  const probe = Object.assign(document.createElement(PROBE), { act });
  element.append(probe);
  return () => probe.remove();
}

function copyAttributes(element, model) {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { namespaceURI, name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttributeNS(namespaceURI, name, value);
  }
}

// Makes a node like `model`, of which it may take parts. The browser then has far less to style and
// lay out than if the whole were replaced.
export function morph(node, model) {
  if (node.isEqualNode(model)) return;
  if (node.nodeName !== model.nodeName || node.nodeType !== Node.ELEMENT_NODE) {
    node.replaceWith(model);
    return;
  }
  copyAttributes(node, model);
  const children = [...node.childNodes];
  const wanted = [...model.childNodes];
  for (const spare of children.splice(wanted.length)) spare.remove();
  node.append(...wanted.slice(children.length));
  children.forEach((child, i) => morph(child, wanted[i]));
}

// Calls `act` as soon as `root` holds a match for every selector, unless `signal` is aborted first.
export function whenAllPresent(root, selectors, signal, act) {
  const observer = new MutationObserver(look);
  function look() {
    if (!selectors.every((selector) => root.querySelector(selector))) return;
    observer.disconnect();
    act();
  }
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["class"] });
  signal.addEventListener("abort", () => observer.disconnect());
  look();
}
