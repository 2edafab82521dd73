package preview

import (
	"iter"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// cells are the parts of a row after its type.
type cells struct {
	name, op, note   string
	retained, failed bool
	mayBeCut         bool // the row ends in its name
	isUnfinished     bool
}

var (
	// status matches a verb in any tense, with what may follow it in the same cell.
	status = pattern.MustCompile(`^(?:\*\*)?(?:running|(failed)|awaiting|` +
		`(creat|updat|delet|replac|read|refresh|discard|import)(?:e|ed|ing)?` +
		`(?: (replacement|original|for replacement))?(?: (failed)| awaiting)?)` +
		`(?: \((?:[\d.]+s|interrupted)\))?(?:\*\*)?(\[retain\])?\.{0,3}(?:\s+|$)`)
	// usualNote matches how the notes begin that are Pulumi's own.
	usualNote = pattern.MustCompile(`^(?:$|\[diff|\d+ (?:error|warning|message|debug)|(?:error|warning|debug): )`)

	opsByVerb = map[string]string{
		"creat": "create", "updat": "update", "delet": "delete", "replac": "replace",
		"read": "read", "refresh": "refresh", "discard": "discard", "import": "import",
	}
	opsByMarks = map[string]string{
		"+": "create", "~": "update", "-": "delete", "+-": "replace",
		"++": "create-replacement", "--": "delete-replaced", ">>": "read-replacement", "<<": "discard-replaced",
	}
	halvesByOp = map[string]string{
		"create": "create-replacement", "delete": "delete-replaced", "read": "read-replacement",
		"discard": "discard-replaced", "import": "import-replacement",
	}
)

// longestName is how far into a row its status is looked for.
const longestName = 500

// splitCells finds where a row's name ends, which only a space shows. A name may hold spaces and verbs, and so may the
// note. So a status counts if the name before it is known or what follows it is usual; failing that, the first does.
func (r *rowReader) splitCells(typ, marks, rest string, inTree bool) (cells, bool) {
	var first cells // it has no op until a status is found
	for name, after := range wordBreaks(rest) {
		c, isStatus := r.readStatus(name, marks, after)
		isWide := len(name)+len(after) < len(rest)-1
		switch {
		case isStatus && r.isSure(c, typ, marks, isWide):
			return c, true
		case first.op != "":
		case isWide:
			return r.withoutStatus(typ, marks, name, after, inTree)
		case isStatus && marks != "":
			first = c
		}
	}
	if first.op != "" {
		return first, true
	}
	return r.withoutStatus(typ, marks, rest, "", inTree)
}

// isSure reports whether a verb is the status. isWide says that it stands apart from the name, as in a table.
// A change has marks; if those are lost, only a plain row is believed.
func (r *rowReader) isSure(c cells, typ, marks string, isWide bool) bool {
	isUsual, isOneWord := usualNote.MatchString(c.note), !strings.Contains(c.name, " ")
	switch {
	case marks != "":
		return isUsual || isWide || r.seen[label{typ, c.name}]
	case c.op == "same":
		return isWide || isOneWord
	}
	return isUsual && (isWide || isOneWord)
}

// wordBreaks yields the text before and after each run of spaces.
func wordBreaks(text string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for i := 1; i < min(len(text), longestName); i++ {
			if text[i-1] == ' ' && text[i] != ' ' && !yield(strings.TrimRight(text[:i], " "), text[i:]) {
				return
			}
		}
	}
}

// withoutStatus reads the row of a resource that stays the same, or one that a narrow terminal has cut off.
func (r *rowReader) withoutStatus(typ, marks, name, note string, inTree bool) (cells, bool) {
	c := cells{name: name, op: "same", note: note}
	if op := opsByMarks[marks]; op != "" && (inTree || r.isTable) {
		c.op, c.mayBeCut = op, note == ""
	}
	if first, after, found := strings.Cut(name, " "); found && note == "" && usualNote.MatchString(after) {
		c.name, c.note = first, after // runs of spaces have been squeezed
	}
	isKnown := typ == snapshot.RootType && !strings.Contains(c.name, " ") || r.seen[label{typ, c.name}]
	return c, name != "" && (inTree || isKnown || r.isTable && c.op != "same")
}

// readStatus reads the status at the start of text, if there is one.
func (r *rowReader) readStatus(name, marks, text string) (cells, bool) {
	end := status.End(text)
	if end < 0 {
		return cells{}, false
	}
	match := r.groupsOf(text[:end])
	c := cells{
		name:         name,
		op:           opsByVerb[match[2]],
		note:         text[len(match[0]):],
		failed:       match[1] != "" || match[4] != "",
		retained:     match[5] != "",
		isUnfinished: strings.Contains(match[0], "ing") && !strings.ContainsAny(match[0], "*"),
	}
	switch byMarks := opsByMarks[marks]; {
	case c.op == "":
		c.op = "same"
	case match[3] != "" && halvesByOp[c.op] != "":
		c.op = halvesByOp[c.op]
	case strings.Contains(byMarks, "-"): // Pulumi words a half that has ended or failed like the whole
		c.op = byMarks
	}
	return c, true
}

func (r *rowReader) groupsOf(cell string) []string {
	if r.statuses == nil {
		r.statuses = map[string][]string{}
	}
	if r.statuses[cell] == nil {
		r.statuses[cell] = status.FindStringSubmatch(cell)
	}
	return r.statuses[cell]
}
