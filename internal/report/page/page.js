"use strict";
// The page is whole without this script, which adds the copy buttons and the filters.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

const commandsIn = (block) => all("pre", block).map((pre) => pre.textContent).join("\n");

// A page from plain HTTP, or in a frame, has no clipboard API. If the older way fails too, the text stays selected.
async function copy(block) {
  try {
    await navigator.clipboard.writeText(commandsIn(block));
    return true;
  } catch {
    const commands = all("code", block);
    getSelection().setBaseAndExtent(commands[0], 0, commands.at(-1), 1);
    const fill = (event) => {
      event.clipboardData.setData("text/plain", commandsIn(block));
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return isCopied;
  }
}

function addCopyButton(block, label) {
  const button = document.createElement("button");
  button.type = "button";
  button.className = "copy";
  button.textContent = label;
  button.setAttribute("aria-label", `${label}: ${commandsIn(block).slice(0, 80)}`);
  let timer;
  button.addEventListener("click", async () => {
    const isCopied = await copy(block);
    button.textContent = isCopied ? "Copied" : "Selected";
    byId("copied").textContent = isCopied ? "Copied." : "The browser refuses to copy. The text is selected.";
    clearTimeout(timer);
    timer = setTimeout(() => {
      button.textContent = label;
      byId("copied").textContent = "";
    }, 2000);
  });
  block.append(button);
}

const textOf = (elements) => elements.map((element) => element.textContent).join(" ").toLowerCase();

// The texts are read once, so that a keystroke only compares strings.
function readStack(element) {
  const label = textOf(all(".label, .failure", element));
  return {
    element,
    label,
    wasOpen: element.open,
    isUnreadable: element.classList.contains("unreadable"),
    groups: all(".findings", element).map((group) => ({
      element: group,
      severity: group.dataset.severity,
      check: group.dataset.check,
      count: Number(group.dataset.count ?? 0),
      text: label + " " + textOf(all(".searched", group)),
    })),
  };
}

// filterStack hides what does not match, and returns the number of findings that are left.
function filterStack(stack, { severity, check, words }) {
  const hasWords = (text) => words.every((word) => text.includes(word));
  const matches = (group) =>
    (!severity || group.severity === severity) && (!check || group.check === check) && hasWords(group.text);
  const left = new Set(stack.groups.filter(matches));
  stack.groups.forEach((group) => (group.element.hidden = !left.has(group)));
  // A state that could not be read may have any finding, so only the text can hide it.
  const staysByName = (stack.isUnreadable || (!severity && !check)) && hasWords(stack.label);
  stack.element.hidden = left.size === 0 && !staysByName;
  return [...left].reduce((sum, group) => sum + group.count, 0);
}

function addFilters(form) {
  const mostUnfolded = 10;
  const sections = all(".health").map((element) => ({ element, stacks: all(".stack", element).map(readStack) }));
  const stacks = sections.flatMap((section) => section.stacks);
  const allFindings = stacks.flatMap((stack) => stack.groups).reduce((sum, group) => sum + group.count, 0);
  const hasUnlisted = document.querySelector(".findings > .more") !== null;
  const isShown = (stack) => !stack.element.hidden;
  let wasFiltered = false;

  function apply() {
    const words = byId("text").value.toLowerCase().split(/\s+/).filter(Boolean);
    const filter = { severity: byId("severity").value, check: byId("check").value, words };
    const isFiltered = Boolean(filter.severity || filter.check || words.length);
    const findings = stacks.reduce((sum, stack) => sum + filterStack(stack, filter), 0);
    const shown = stacks.filter(isShown).length;
    for (const stack of stacks) {
      if (!wasFiltered) stack.wasOpen = stack.element.open;
      stack.element.open = stack.wasOpen || (isFiltered && shown <= mostUnfolded && isShown(stack));
    }
    wasFiltered = isFiltered;
    for (const { element, stacks } of sections) {
      const left = stacks.filter(isShown).length;
      element.hidden = left === 0;
      element.querySelector(".number").textContent = left < stacks.length ? `${left} of ${stacks.length}` : left;
    }
    const totals = `Showing ${findings} of ${count(allFindings, "finding")}, in ${count(shown, "stack")}.`;
    const caveat = hasUnlisted && words.length ? " Findings that are only counted are not searched." : "";
    byId("shown").textContent = isFiltered ? (shown ? totals : "Nothing matches these filters.") + caveat : "";
  }

  function clear() {
    form.reset();
    apply();
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", clear);
  // A link cannot lead to a section that the filters hide.
  all(".tiles a").forEach((link) => link.addEventListener("click", () => byId(link.hash.slice(1)).hidden && clear()));
  form.hidden = false;
}

all(".commands li").forEach((block) => addCopyButton(block, "Copy"));
all(".sequence").forEach((block) => all("li", block).length > 1 && addCopyButton(block, "Copy all"));
if (byId("filters")) addFilters(byId("filters"));
