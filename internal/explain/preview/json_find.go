package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

var (
	errState   = errors.New("this is a state, not a preview; pass it with --state")
	errNoSteps = errors.New(`not a preview: the JSON has no "steps"`)

	// startOfJSON tells JSON from a line such as "[id=web]" or "{braces}".
	startOfJSON = pattern.MustCompile(`^(?:\[\s*)?\{\s*["}]`)
	// startOfRun matches how Pulumi's own JSON begins. Unlike another program's, it is an error if it is damaged.
	startOfRun = pattern.MustCompile(
		`^(?:\[\s*)?\{\s*"(?:config|steps|diagnostics|changeSummary|events|sequence|\w+Event)"`)
)

// deepestWrapping is how far below the top of a document a list of events is looked for.
const deepestWrapping = 3

// A jsonFinder finds Pulumi's JSON among other output. It tries each line that starts like JSON, and goes on from
// where that value ends or turns out to be invalid, so it reads each part of the text once.
type jsonFinder struct {
	text   string
	events *parser // the run that more events may add to
	items  int     // see mostItems

	log   Log
	rest  []string // all that is not valid JSON; no line lies in two pieces
	err   error    // Pulumi's JSON is damaged
	other error    // why the JSON that is not a run is none
}

func findJSON(text string) *jsonFinder {
	f := &jsonFinder{text: text}
	from, at := 0, 0 // the lines between them are not JSON
	for at < len(text) && f.err == nil {
		start := len(text) - len(strings.TrimLeft(text[at:], " \t\r,"))
		if start < len(text) && strings.IndexByte("{[", text[start]) >= 0 && startOfJSON.MatchString(f.head(start)) {
			f.keep(from, at)
			at = f.readValue(start)
			from = at
			continue
		}
		_, after, _ := strings.Cut(text[at:], "\n")
		at = len(text) - len(after)
	}
	f.keep(from, at)
	f.endEvents()
	return f
}

// keep adds a span of the text to the rest.
func (f *jsonFinder) keep(start, end int) {
	if start < end {
		f.rest = append(f.rest, f.text[start:end])
	}
}

// isAll reports whether the text has nothing but JSON.
func (f *jsonFinder) isAll() bool { return !slices.ContainsFunc(f.rest, hasText) }

func hasText(text string) bool { return strings.TrimSpace(text) != "" }

func (f *jsonFinder) head(start int) string { return f.text[start:min(start+200, len(f.text))] }

// readValue reads the object or array at start, and returns where to go on.
func (f *jsonFinder) readValue(start int) int {
	text := f.text[start:]
	scanner := jsonscan.NewScanner(text, 0)
	var members []jsonscan.Member
	if text[0] == '{' {
		members = scanner.Members(nil)
	} else {
		scanner.Value()
	}
	if scanner.Err() != nil {
		return f.skipInvalid(start, scanner.Err())
	}
	value := property.Span(text, 0, scanner.Offset())
	if value.IsArray() {
		f.readWrapped(value, 0)
	} else {
		f.readObject(property.NewMap(value, members))
	}
	return start + value.End()
}

// skipInvalid returns where to go on after invalid JSON.
func (f *jsonFinder) skipInvalid(start int, err error) int {
	lines := 1
	if syntax, ok := errors.AsType[*jsonscan.SyntaxError](err); ok {
		lines = max(syntax.Line-1, 1)
	}
	rest := f.text[start:]
	for range lines {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	isLastEvent := f.events != nil && lines == 1 && strings.TrimLeft(rest, jsonscan.Whitespace) == ""
	switch {
	case isLastEvent: // the events are cut short, and the lack of their summary says so
	case startOfRun.MatchString(f.head(start)):
		f.err = f.errorAt(start)
	case f.other == nil && f.isFirst(start):
		f.other = f.errorAt(start)
	}
	f.keep(start, len(f.text)-len(rest))
	return len(f.text) - len(rest)
}

// isFirst reports whether only white space comes before start.
func (f *jsonFinder) isFirst(start int) bool {
	return strings.TrimRight(f.text[:start], jsonscan.Whitespace) == ""
}

// errorAt returns the error of the invalid value at start, with its place in the whole text.
func (f *jsonFinder) errorAt(start int) error {
	scanner := jsonscan.NewScanner(f.text, start)
	scanner.Value()
	return scanner.Err()
}

func (f *jsonFinder) readObject(object property.Map) {
	switch {
	case isEvent(object):
		f.readEvent(object)
	case object.Get("deployment").IsObject() || object.Get("checkpoint").IsObject():
		f.other = errState
	case isDigest(object):
		f.readDigest(object)
	case !f.readWrapped(object.Value, 0) && f.other == nil:
		f.other = errNoSteps
	}
}

// isEvent goes by a key such as "preludeEvent", or by the numbers that Pulumi gives every event.
func isEvent(object property.Map) bool {
	if object.Get("sequence").IsNumber() && object.Get("timestamp").IsNumber() {
		return true
	}
	for _, key := range []string{"prelude", "resourcePre", "resOutputs", "diagnostic", "summary"} {
		if object.Get(key + "Event").IsObject() {
			return true
		}
	}
	return false
}

func isDigest(object property.Map) bool {
	return object.Get("steps").Exists() || object.Get("changeSummary").Exists() ||
		object.Get("diagnostics").IsArray() || object.Get("maybeCorrupt").IsTrue()
}

func (f *jsonFinder) readDigest(digest property.Map) {
	if !f.take() || !f.takeElements(digest.Get("steps")) || !f.takeElements(digest.Get("diagnostics")) {
		return
	}
	p := newParser(Digest)
	switch err := p.readDigest(digest); {
	case err != nil && !strings.Contains(digest.Raw, "urn:pulumi:"): // other programs have steps too
		f.other = err
	case err != nil:
		f.err = err
	default:
		f.endEvents()
		f.log = append(f.log, p.finish())
	}
}

// readWrapped reads the events in an array, or in the arrays of an object. It reports whether there are any.
func (f *jsonFinder) readWrapped(wrapper property.Value, depth int) bool {
	found := false
	for _, child := range wrapper.Children() {
		if f.err != nil {
			break
		}
		if wrapper.IsArray() && child.IsObject() {
			if event := indexed(child); isEvent(event) {
				f.readEvent(event)
				found = true
				continue
			}
		}
		if depth < deepestWrapping && f.readWrapped(child, depth+1) {
			found = true
		}
	}
	return found
}

func indexed(object property.Value) property.Map {
	members := jsonscan.NewScanner(object.Raw, 0).Members(nil)
	return property.NewMap(property.Span(object.Raw, 0, len(object.Raw)), members)
}

// readEvent adds an event to its run. A summary is the last event with steps, and a prelude the first.
func (f *jsonFinder) readEvent(event property.Map) {
	if !f.take() {
		return
	}
	if p := f.events; p != nil {
		hasBegun := p.Summary != nil || len(p.Steps) > 0
		if hasBegun && event.Get("preludeEvent").IsSet() || p.Summary != nil && event.Get("resourcePreEvent").IsSet() {
			f.endEvents()
		}
	}
	if f.events == nil {
		f.events = newParser(Events)
	}
	if err := f.events.readEvent(event); err != nil && f.err == nil {
		f.err = fmt.Errorf("an event %w", err)
	}
}

func (f *jsonFinder) endEvents() {
	if f.events == nil {
		return
	}
	f.log = append(f.log, f.events.finish())
	f.err = cmp.Or(f.err, f.events.checkUnknownOps(), f.events.checkLostEvents())
	f.events = nil
}
