package page

import (
	"encoding/json"
	"fmt"
	"strings"
)

// What a user does with the browser, and sees in it.

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func (b *browser) open(file string) {
	b.t.Helper()
	b.events = nil
	b.call("Page.navigate", `{"url":`+quote("file://"+file)+`}`)
	for b.seen("Page.loadEventFired") == nil {
		b.receive()
	}
}

func (b *browser) resize(width int) {
	b.call("Emulation.setDeviceMetricsOverride",
		fmt.Sprintf(`{"width":%d,"height":900,"deviceScaleFactor":1,"mobile":false}`, width))
}

func (b *browser) prefer(scheme string) {
	b.call("Emulation.setEmulatedMedia", `{"features":[{"name":"prefers-color-scheme","value":"`+scheme+`"}]}`)
}

// eval returns the value of an expression. It works where the page's own scripts are off, too.
func eval[T string | bool | []string | []float64](b *browser, expression string) T {
	b.t.Helper()
	reply := decode[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](b.t, b.call("Runtime.evaluate", `{"returnByValue":true,"awaitPromise":true,"expression":`+quote(expression)+`}`))
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func visible(selector string) string {
	return `[...document.querySelectorAll(` + quote(selector) + `)].filter(e => e.checkVisibility())`
}

// texts returns the texts of the elements that can be seen.
func (b *browser) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, visible(selector)+`.map(e => e.textContent)`)
}

// shows checks those texts, joined by bars.
func (b *browser) shows(selector, want string) {
	b.t.Helper()
	if got := strings.Join(b.texts(selector), "|"); got != want {
		b.t.Errorf("%s:\n got %s\nwant %s", selector, got, want)
	}
}

func (b *browser) holds(what, expression string) {
	b.t.Helper()
	if !eval[bool](b, expression) {
		b.t.Errorf("want %s: %s", what, expression)
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	at := eval[[]float64](b, `(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+visible(selector)+`[0])`)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent",
			fmt.Sprintf(`{"type":%q,"x":%f,"y":%f,"button":"left","clickCount":1}`, event, at[0], at[1]))
	}
}

type key struct {
	name, text string
	code       int
}

var tab, enter, down = key{"Tab", "", 9}, key{"Enter", "\r", 13}, key{"ArrowDown", "", 40}

func (b *browser) press(keys ...key) {
	b.t.Helper()
	for _, k := range keys {
		for _, event := range []string{"keyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent",
				fmt.Sprintf(`{"type":%q,"key":%q,"text":%q,"windowsVirtualKeyCode":%d}`, event, k.name, k.text, k.code))
		}
	}
}

// tabTo presses Tab until an element has the focus, which must show at each stop.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 50 {
		b.press(tab)
		b.holds("a visible focus", `getComputedStyle(document.activeElement).outlineStyle === "solid"`)
		if eval[bool](b, `document.activeElement.matches(`+quote(selector)+`)`) {
			return
		}
	}
	b.t.Fatalf("Tab does not reach %s", selector)
}

func (b *browser) write(text string) { b.call("Input.insertText", `{"text":`+quote(text)+`}`) }

func (b *browser) search(text string) {
	b.t.Helper()
	b.click("#text")
	b.write(text)
}

// choose picks from a list, whose pop-up is no part of the page.
func (b *browser) choose(selector, value string) {
	b.t.Helper()
	b.holds("the choice "+value, `(e => {
		e.value = `+quote(value)+`;
		e.dispatchEvent(new Event("input", {bubbles: true}));
		return e.selectedIndex >= 0;
	})(document.querySelector(`+quote(selector)+`))`)
}

// pasted waits for the page to say that it has copied, and returns what a paste then gives.
func (b *browser) pasted() string {
	b.t.Helper()
	b.holds("a copy to be announced", `(async () => {
		const status = document.querySelector("#copied[role=status]");
		for (let i = 0; i < 3000 && !status.textContent; i++) await new Promise(done => setTimeout(done, 10));
		const isCopied = status.textContent === "Copied.";
		status.textContent = "";
		document.body.appendChild(document.createElement("textarea")).focus();
		return isCopied;
	})()`)
	b.call("Input.dispatchKeyEvent", `{"type":"keyDown","commands":["paste"]}`)
	return eval[string](b, `(e => (e.remove(), e.value))(document.querySelector("textarea"))`)
}

func (b *browser) unfoldAll() {
	b.t.Helper()
	eval[bool](b, `document.querySelectorAll("details").forEach(e => e.open = true), true`)
}

func (b *browser) awaitFrame() {
	eval[bool](b, `new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))`)
}

// isQuiet checks that the page has asked for nothing but itself, and that the browser has no complaint.
// A request that the policy blocks is such a complaint.
func (b *browser) isQuiet() {
	b.t.Helper()
	b.awaitFrame()
	if requests := b.seen("Network.requestWillBeSent"); len(requests) != 1 {
		b.t.Errorf("want one request, for the file, not %s", requests)
	}
	for _, event := range []string{"Log.entryAdded", "Runtime.exceptionThrown"} {
		if all := b.seen(event); all != nil {
			b.t.Errorf("%s: %s", event, all)
		}
	}
}
