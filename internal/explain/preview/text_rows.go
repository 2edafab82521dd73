package preview

import (
	"strings"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A row is a line of the progress or of the table: marks, a branch of the tree, a type, a name, a status and a note.
type row struct {
	keys       []property.Path // those that change
	mayBeProse bool            // its type is a plain word
	mayBeCut   bool            // its name may be the start of a longer one
	failed     bool
	// In a table, level says how far left of the names the row's branch starts. That stays true if the margin is lost.
	level    int
	parent   *sighting // nil if the table does not show it
	hasChild bool
}

// A rowReader keeps what the rows of a run show together.
type rowReader struct {
	isTable     bool
	endsRefresh bool // a row has the status "refresh", which only an update with --refresh shows
	isRunning   bool // the root's last row says so
	showErrors  bool
	path        []*sighting // from the root of the tree to the last row
	seen        map[label]bool
	statuses    map[string][]string // the groups of each status so far, as few differ
}

// A label is what a row shows of its resource.
type label struct{ typ, name string }

// isRedrawing reports whether the table is a picture of a run that has not ended. That has a summary of its own.
func (r *rowReader) isRedrawing() bool { return r.isTable && r.isRunning }

var tableHeader = pattern.MustCompile(`^(?:Type +Name|URN) +(?:Plan|Status)(?: +Info)?$`)

// readTableHeader begins a table. One that follows an unfinished one is a later picture of the same run.
func (t *textReader) readTableHeader(l line) bool {
	if !tableHeader.MatchString(l.text) {
		return false
	}
	switch run := t.run; {
	case run.rows.isRedrawing(), run.rows.isTable && !run.summary.hasCounts && len(run.sightings) <= 1:
		run.sightings, run.roots, run.rows, run.summary = nil, nil, rowReader{}, textSummary{}
	case run.summary.hasCounts || run.rows.isTable:
		t.beginRun()
	}
	t.run.rows.isTable = true
	return true
}

var (
	// branch matches what stands before a type in the tree, in whatever encoding.
	branch = pattern.MustCompile(`^(?:[^\x00-\x7f]|[ |])*`)
	// typeAndGap matches a type or a URN, and the gap after it.
	typeAndGap = pattern.MustCompile(`^[\w@][^\s"]*(?:\s+|$)`)
	// typeToken tells a type from a word, a link, a time or a key.
	typeToken = pattern.MustCompile(`^[A-Za-z@][^:]*:(?:[^/].*)?[^:,.]$`)
)

// readRow reports whether a line is a row.
func (t *textReader) readRow(l line) bool {
	start, ok := splitRowStart(l)
	if !ok {
		return false
	}
	typ, rest := start.typ, l.text[len(start.whole):]
	parts := snapshot.URN(typ).Parts()
	if parts.Type != "" { // with --urns
		typ, rest = parts.Type, parts.Name+start.gap+rest
	}
	c, ok := t.run.rows.splitCells(typ, l.marks, rest, start.inTree)
	if !ok {
		return false
	}
	mayBeProse := !start.inTree && !typeToken.MatchString(start.typ)
	isPlain := c.op == opsByMarks[l.marks] && usualNote.MatchString(c.note) && !t.run.summary.hasCounts
	if mayBeProse && !isPlain {
		return false
	}
	s := &sighting{op: c.op, typ: typ, name: c.name, retained: c.retained}
	s.row = &row{keys: diffKeys(c.note), mayBeProse: mayBeProse, mayBeCut: c.mayBeCut, failed: c.failed}
	if parts.Type != "" && !c.mayBeCut {
		parts.Name = s.name
		s.urn = parts.URN()
	}
	t.add(s)
	if !s.row.mayBeProse {
		t.open = nil
	}
	t.run.noteRow(s, c)
	t.run.rows.place(s, start)
	return true
}

// A rowStart is a row from its branch up to its name.
type rowStart struct {
	whole, typ, gap string
	inTree          bool
}

// splitRowStart returns false for a line that cannot be a row.
func splitRowStart(l line) (rowStart, bool) {
	first, _, _ := strings.Cut(l.text, " ")
	if first == "" || l.marks == "" && first[0] < '|' && !strings.Contains(first, ":") { // it is a word
		return rowStart{}, false
	}
	from := branch.End(l.text)
	end := from + typeAndGap.End(l.text[from:])
	if end < from || strings.HasPrefix(l.text[end:], ":") { // the second is a property
		return rowStart{}, false
	}
	typ := strings.TrimRight(l.text[from:end], " \t\n\f\r")
	inTree := utf8.RuneCountInString(strings.TrimSpace(l.text[:from])) >= 2
	return rowStart{l.text[:end], typ, l.text[from+len(typ) : end], inTree}, true
}

var errorCount = pattern.MustCompile(`^(?:\[diff: [^\]]*\]; )?\d+ errors?\b`)

// noteRow records what a row says about the run.
func (r *textRun) noteRow(s *sighting, c cells) {
	if r.rows.seen == nil {
		r.rows.seen = map[label]bool{}
	}
	r.rows.seen[label{s.typ, s.name}] = true
	if s.isRoot() {
		r.showsRoot(s.name)
		r.rows.isRunning = c.isUnfinished
	}
	r.rows.endsRefresh = r.rows.endsRefresh || c.op == "refresh" && !c.isUnfinished
	r.rows.showErrors = r.rows.showErrors || c.failed || errorCount.MatchString(c.note)
	_, afterKeys, _ := strings.Cut(c.note, "]; ")
	for _, text := range []string{c.note, afterKeys} {
		if strings.HasPrefix(text, errorPrefix) {
			inRow := &message{lines: []string{text}, title: title{label: s.label(), urn: s.urn}}
			r.messages.inRows = append(r.messages.inRows, inRow)
		}
	}
}

// looksLikeRefresh reports whether each step of a fragment is the result of a row that says "refreshing".
func (r *textRun) looksLikeRefresh() bool {
	refreshing := map[label]bool{}
	for _, s := range r.sightings {
		switch {
		case s.op == "refresh" && s.row != nil:
			refreshing[s.label()] = true
		case s.op == "same":
		case s.op != "update" && s.op != "delete", !refreshing[s.label()]:
			return false
		}
	}
	return len(refreshing) > 0 && !r.rows.endsRefresh
}

const (
	branchWidth = 3
	// deepestTree bounds the length of the URNs that a table gives.
	deepestTree = 64
)

// place finds a row's parent in the tree.
func (r *rowReader) place(s *sighting, start rowStart) {
	r.isTable = r.isTable || start.inTree
	switch at := strings.IndexAny(start.whole, "├└"); {
	case len(start.gap) < 2: // runs of spaces have been squeezed, so the columns tell nothing
		return
	case at >= 0:
		s.row.level = utf8.RuneCountInString(start.whole[at:])
	case s.isRoot():
		s.row.level = utf8.RuneCountInString(start.whole) + branchWidth
	default:
		return
	}
	for len(r.path) > 0 && r.path[len(r.path)-1].row.level <= s.row.level {
		r.path = r.path[:len(r.path)-1]
	}
	if last := len(r.path) - 1; last >= 0 && last < deepestTree && r.path[last].row.level == s.row.level+branchWidth {
		s.row.parent = r.path[last]
		s.row.parent.row.hasChild = true
	}
	r.path = append(r.path, s)
}

// diffKeys reads a note such as "[diff: +a,b-c~d]". A narrow terminal may have cut it off.
func diffKeys(note string) []property.Path {
	list, found := strings.CutPrefix(note, "[diff: ")
	if !found {
		return nil
	}
	list, _, isWhole := strings.Cut(list, "]")
	keys := strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune("+-~,", c) })
	if !isWhole && len(keys) > 0 {
		keys = keys[:len(keys)-1]
	}
	var paths []property.Path
	for _, key := range keys {
		paths = append(paths, property.Keys(key))
	}
	return paths
}
