package preview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// An entry is a line of a block's properties, or several lines that make one value.
type entry struct {
	kind   entryKind
	mark   string // "+", "-", "~" or ""
	key    property.Step
	column int
	// values are one, or the two sides of an arrow.
	values []shownValue
}

type entryKind uint8

const (
	propertyEntry entryKind = iota
	closingEntry            // "}" or "]"
	arrowEntry              // "=> value", after the last line of the old value
)

// A bodyReader turns the lines of a block into entries.
type bodyReader struct {
	entries []*entry
	passage *passage // the lines that the last entry is collecting
}

// A passage is lines of free text below a property: the diff of a long string, or what an asset holds.
type passage struct {
	entry      *entry
	isAsset    bool
	isIndented bool // the indentation has survived, and shows where the passage ends
	was, is    []string
}

var (
	elementKey = pattern.MustCompile(`^\[(\d{1,9})\]$`)
	// looseValue matches a value that someone has cut off, wrapped or redacted.
	looseValue = pattern.MustCompile(`^(?:".*|\S+|.* =>.*)$`)
)

// read reports whether a line is a part of the properties.
func (b *bodyReader) read(l line) bool {
	e := readEntry(l)
	if b.passage != nil && b.readPassage(l, e) {
		return true
	}
	if e == nil {
		return false
	}
	b.entries = append(b.entries, e)
	if e.kind == propertyEntry && e.values[0].opensPassage {
		b.passage = &passage{entry: e, isAsset: e.values[0].raw != ""}
	}
	return true
}

// readPassage reports whether a line is a part of the open passage. e is the line as an entry, if it can be one.
func (b *bodyReader) readPassage(l line, e *entry) bool {
	p := b.passage
	isDeeper := l.column > p.entry.column
	p.isIndented = p.isIndented || isDeeper && p.was == nil && p.is == nil
	if p.isIndented && isDeeper || !p.isIndented && e == nil && (l.marks != "" || p.isAsset) {
		p.add(l)
		return true
	}
	b.endPassage()
	return p.isAsset && l.text == "}" && (l.column == p.entry.column || !p.isIndented)
}

func (p *passage) add(l line) {
	text, isRemoved := strings.CutPrefix(l.whole, "-")
	isAdded := false
	if !isRemoved {
		text, isAdded = strings.CutPrefix(text, "+")
	}
	text = strings.TrimSpace(text)
	if !isAdded {
		p.was = append(p.was, text)
	}
	if !isRemoved {
		p.is = append(p.is, text)
	}
}

// endPassage gives a long string the lines that were shown of it. An asset is known by its hash.
func (b *bodyReader) endPassage() {
	if p := b.passage; p != nil && !p.isAsset {
		p.entry.values = []shownValue{
			{raw: jsonscan.Quote(strings.Join(p.was, "\n"))}, {raw: jsonscan.Quote(strings.Join(p.is, "\n"))},
		}
	}
	b.passage = nil
}

// readEntry returns nil for a line that is no entry.
func readEntry(l line) *entry {
	switch {
	case l.marks == "" && (l.text == "}" || l.text == "]"):
		return &entry{kind: closingEntry, column: l.column}
	case l.marks == "=>":
		if values := readValues(l.text); len(values) == 1 {
			return &entry{kind: arrowEntry, values: values}
		}
		return nil
	}
	e := &entry{mark: l.marks, column: l.column}
	text := l.text
	if mark, key, found := strings.Cut(l.whole, " "); found && len(l.marks) > 1 && len(mark) == 1 {
		e.mark, text = usualMarks.Replace(mark), strings.TrimSpace(key) // a key such as "--flag"
	} else if strings.HasPrefix(l.whole, "--") {
		e.mark, text = "", l.whole
	}
	if !slices.Contains([]string{"", "+", "-", "~"}, e.mark) || !e.readProperty(text) {
		return nil
	}
	return e
}

// readProperty reads "key: value". A key may hold a colon and a space too.
func (e *entry) readProperty(text string) bool {
	const mostTries = 4
	for from, try := 0, 0; try < mostTries; try++ {
		at := strings.Index(text[from:], ": ")
		if at < 0 {
			break
		}
		from += at + len(": ")
		if e.values = readValues(strings.TrimSpace(text[from:])); e.values != nil {
			e.key = readKey(text[:from-len(": ")])
			return true
		}
	}
	return e.mark != "" && e.readOddProperty(text)
}

// readOddProperty reads a marked line whose value is elsewhere, hidden or damaged. That it changes is still known.
func (e *entry) readOddProperty(text string) bool {
	key, value, hasValue := strings.Cut(text, ": ")
	switch {
	case hasValue && !strings.Contains(strings.TrimSpace(key), " ") && looseValue.MatchString(value):
		e.values = []shownValue{{raw: unreadable}}
	case e.mark == "~" && strings.HasSuffix(text, ":"):
		key, e.values = strings.TrimSuffix(text, ":"), []shownValue{{opensPassage: true}}
	case e.mark == "~" && strings.HasSuffix(text, " (hidden)"):
		key, e.values = inputPath(strings.TrimSuffix(text, " (hidden)"))[0].Key, []shownValue{{raw: unreadable}}
	default:
		return false
	}
	e.key = readKey(key)
	return true
}

func readKey(text string) property.Step {
	text = strings.TrimRight(text, " ")
	if match := elementKey.FindStringSubmatch(text); match != nil {
		index, _ := strconv.Atoi(match[1])
		return property.Step{Index: index, IsIndex: true}
	}
	return property.Step{Key: text}
}
