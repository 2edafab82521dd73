// Package page tests the HTML reports in headless Chromium, as files.
package page

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const (
	stackNames = ".stack .label b"
	allStacks  = "cut.json|shop/prod|shop/qa|shop/staging|shop/test"
)

func TestTheFilters(t *testing.T) {
	b := newBrowser(t)
	b.open(fleetPage(t))
	b.shows(".health h2", "unreadable 1|damaged 2|at risk 1|healthy 1")
	b.shows(stackNames, allStacks)

	b.choose("#severity", "warning")
	b.shows(stackNames, "cut.json|shop/staging") // what could not be read may have warnings too
	b.shows(".findings h3 code", "pending-delete")
	b.choose("#severity", "")
	b.choose("#check", "autoname-missing")
	b.shows(stackNames, "cut.json|shop/prod|shop/qa")
	b.search("MAILER role")
	b.shows(stackNames, "shop/qa")
	b.shows(".health h2", "damaged 1 of 2")
	b.shows("#shown[role=status]", "Showing 1 of 3 findings, in 1 stack.")
	b.choose("#severity", "note")
	b.shows("#shown", "Nothing matches these filters.")

	b.click("#clear")
	b.shows(stackNames, allStacks)
	b.shows(".stack[open] .label b", "cut.json|shop/prod|shop/qa")
	b.search("shop/test")
	b.shows(stackNames, "shop/test")
	b.click(".tiles a")
	b.shows(stackNames, allStacks)
	b.isQuiet()
}

func TestAFilterHidesTheOtherFindingsOfAStack(t *testing.T) {
	b := newBrowser(t)
	b.open(render(t, map[string][]byte{"state.json": stack("dev", bothFaults, "a")}, "scan", "state.json"))
	b.shows(".findings h3 code", "autoname-missing|pending-delete")
	b.choose("#severity", "error")
	b.shows(".findings h3 code", "autoname-missing")
}

func TestCopying(t *testing.T) {
	b := newBrowser(t)
	file := fixturePreviewPage(t, "updated-cluster")
	for _, hasClipboardAPI := range []bool{true, false} {
		b.open(file)
		if !hasClipboardAPI {
			b.holds("no clipboard", `delete Navigator.prototype.clipboard`)
		}
		commands := b.texts(".commands pre")
		for i, button := range []string{"li:first-child .copy", "li:last-child .copy"} {
			b.click(button)
			if got := b.pasted(); got != commands[i] {
				t.Errorf("with the API %v: copied %q, want %q", hasClipboardAPI, got, commands[i])
			}
		}
		b.isQuiet()
	}
}

func TestCopyingASequence(t *testing.T) {
	b := newBrowser(t)
	b.open(render(t, nil, "scan", harness.Repository("fixtures", "pending-operation", "state.json")))
	b.click(".sequence > .copy")
	if got, want := b.pasted(), strings.Join(b.texts(".sequence pre"), "\n"); got != want {
		t.Errorf("copied %q, want %q", got, want)
	}
}

func TestTheKeyboardAlone(t *testing.T) {
	b := newBrowser(t)
	b.open(fleetPage(t))
	b.holds("labels", `[...document.querySelectorAll("input, select")].every(e => e.labels.length === 1)`)
	b.tabTo("#text")
	b.write("shop/")
	b.press(enter, tab, down)
	b.shows(stackNames, "shop/prod|shop/qa")
	b.tabTo("#clear")
	b.press(enter)
	b.shows(stackNames, allStacks)

	b.tabTo(".health.warn summary")
	b.shows(".health.warn h3 code", "")
	b.press(enter)
	b.shows(".health.warn h3 code", "pending-delete")
	b.tabTo(".copy")
	b.press(enter)
	if got, want := b.pasted(), b.texts(".health.warn pre")[0]; got != want {
		t.Errorf("copied %q, want %q", got, want)
	}
	b.isQuiet()
}

func TestANameWithMarkupStaysText(t *testing.T) {
	b := newBrowser(t)
	scan, preview := namedPages(t, markup)
	for _, file := range []string{preview, scan} {
		b.open(file)
		b.holds("no element from a name", `!document.querySelector("img, i") && document.scripts.length === 1`)
		b.holds("no script from a name", `window.ran === undefined`)
		for _, name := range []string{markup, "<i>.json"} {
			b.holds("the name as text", `document.body.innerText.includes(`+quote(name)+`)`)
		}
		b.isQuiet()
	}
	b.search("<img src=x")
	b.shows(stackNames, "shop/dev")
}

func TestThePolicyRefusesAnyOtherScriptOrFile(t *testing.T) {
	b := newBrowser(t)
	b.open(fleetPage(t))
	b.holds("two refusals", `new Promise(done => {
		const refused = new Set();
		addEventListener("securitypolicyviolation",
			e => refused.add(e.effectiveDirective).size === 2 && done(!window.ran));
		document.body.appendChild(document.createElement("script")).text = "window.ran = 1";
		document.body.appendChild(new Image()).src = "absent.png";
	})`)
}

func TestWithoutScripts(t *testing.T) {
	b := newBrowser(t)
	b.call("Emulation.setScriptExecutionDisabled", `{"value":true}`)
	b.open(fleetPage(t))
	b.shows("button, input, select", "")
	b.shows(stackNames, allStacks)
	b.shows(".health.warn h3 code", "")
	b.click(".health.warn summary")
	b.shows(".health.warn h3 code", "pending-delete")

	b.open(fixturePreviewPage(t, "lost-names"))
	b.shows("button", "")
	b.shows("#gate h2", "This update fails the gate. --fail-on data")
	b.shows("svg .root text", "autoname-missing|state damage, in 3 resources")
	b.shows("svg .grave text", "replace assets|aws:s3/bucket:Bucket|holds data")
}

func TestEveryPageFitsItsWindowAndAsksForNothing(t *testing.T) {
	b := newBrowser(t)
	for _, file := range allPages(t) {
		b.open(file)
		b.unfoldAll()
		for _, width := range []int{320, 380, 700, 1200} {
			b.resize(width)
			b.holds("no overflow", `(e => e.scrollWidth <= e.clientWidth)(document.documentElement)`)
			b.holds("one drawing of each graph", visible("svg")+`.length === `+visible("figure")+`.length`)
			b.holds("each label within its box", visible(".box > text")+`.every(e =>
				e.getBoundingClientRect().right <= e.parentNode.querySelector("rect").getBoundingClientRect().right)`)
		}
		b.isQuiet()
	}
}

// faintTexts finds the texts whose contrast is below the 4.5 of WCAG's level AA.
const faintTexts = `
.filter(e => [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim())).filter(e => {
	const light = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => ((c / 255 + 0.055) / 1.055) ** 2.4)
		.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
	let behind = e;
	while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentNode;
	const ratio = light(getComputedStyle(e).color) / light(getComputedStyle(behind).backgroundColor);
	return Math.max(ratio, 1 / ratio) < 4.5;
}).map(e => e.outerHTML)`

func TestLightAndDark(t *testing.T) {
	b := newBrowser(t)
	for _, file := range allPages(t) {
		b.open(file)
		b.unfoldAll()
		backgrounds := map[string]bool{}
		for _, scheme := range []string{"light", "dark"} {
			b.prefer(scheme)
			backgrounds[eval[string](b, `getComputedStyle(document.body).backgroundColor`)] = true
			if faint := eval[[]string](b, visible("body :not(svg *)")+faintTexts); len(faint) > 0 {
				t.Errorf("too faint in %s: %q", scheme, faint)
			}
		}
		if len(backgrounds) != 2 {
			t.Errorf("light and dark have one background: %v", backgrounds)
		}
	}
}

// This logs the figures of docs/page.md, and does not judge them.
func TestAThousandStacks(t *testing.T) {
	b := newBrowser(t)
	file := largeFleetPage(t)
	b.call("Performance.enable", `{"timeDomain":"threadTicks"}`)
	b.open(file)
	opened := b.busyTime()
	b.search("s0777-b")
	narrowed := b.busyTime()
	b.shows(stackNames, "shop/s0777")
	before := b.busyTime()
	b.click("#clear")
	t.Logf("processor time: %v to open, %v to filter, %v to clear", opened, narrowed-opened, b.busyTime()-before)
	b.shows(".health h2", "damaged 500|at risk 500")
	b.isQuiet()
}

// busyTime returns the processor time of the page's main thread, up to its next frame.
// Unlike the time on the clock, that says something on a busy machine.
func (b *browser) busyTime() time.Duration {
	type metric struct {
		Name  string
		Value float64
	}
	b.awaitFrame()
	all := decode[struct{ Metrics []metric }](b.t, b.call("Performance.getMetrics", `{}`)).Metrics
	seconds := all[slices.IndexFunc(all, func(m metric) bool { return m.Name == "TaskDuration" })].Value
	return time.Duration(seconds*1000) * time.Millisecond
}
