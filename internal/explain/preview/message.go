package preview

import (
	"cmp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Severity says what Pulumi takes a message for.
type Severity uint8

// The severities.
const (
	Output Severity = iota // what the program or a plugin wrote to standard error
	Warning
	Error
)

// A Message is one of a run's diagnostics. Its text is as it was written, so it may hold secrets.
type Message struct {
	Severity Severity
	Text     string
	// More is what follows Text after a blank line. It may be more of the message, or another program's output.
	More string
	// URN is the resource that Pulumi lists the message under, or else names as the one that it was working on.
	// It is empty if there is none, or only the root. It may be a stand-in.
	URN snapshot.URN
	// Op is the operation on that resource that failed, as the engine names it, where the run shows it.
	Op string
	// MayBeForeign is set if nothing but its words can show that the message is Pulumi's.
	MayBeForeign bool
	// Run is the run that the message is from, or nil.
	Run *Preview

	title label // of the resource that a text lists it under
}

const someURN = `(urn:pulumi:\S+?::\S+?::\S+?::.+?)`

// workedOn matches the ways in which the bridge names the resource that an error is from. One has the operation too.
var workedOn = pattern.MustCompile(`\b(creat|updat|delet|refresh)ing\s+` + someURN + `:(?:\s|$)|` +
	`\b(?:unmarshaling|preparing)\s+` + someURN + `'s |resourceURN=` + someURN + ` method=`)

// readSubject takes the resource and the operation from the text, unless they are known.
func (m *Message) readSubject() {
	if !strings.Contains(m.Text, "urn:pulumi:") {
		return
	}
	match := workedOn.FindStringSubmatch(m.Text)
	if match == nil {
		return
	}
	urn := snapshot.URN(cmp.Or(match[2:]...))
	if m.URN == "" && (m.title == label{} || m.title.name == urn.Name()) {
		m.URN = urn
	}
	if m.Op == "" && m.URN == urn {
		m.Op = opsByVerb[match[1]]
	}
}

// attribute gives the messages of a text their resources and operations.
func (l *locator) attribute(messages []Message, sightings []*sighting) {
	if len(messages) == 0 {
		return
	}
	inRun, failedOps := map[label]snapshot.URN{}, map[snapshot.URN]string{}
	for _, s := range sightings {
		putUnique(inRun, s.label(), l.urns[s])
		if s.row != nil && s.row.failed && s.op != "same" {
			failedOps[l.urns[s]] = s.op
		}
	}
	for i := range messages {
		m := &messages[i]
		if m.URN == "" && m.title != (label{}) {
			m.URN = l.findTitled(m.title, inRun)
		}
		if op := failedOps[m.URN]; op != "" {
			m.Op = op
		}
	}
}

// findTitled returns the URN for a title, which like a row has only a short type and a name.
func (l *locator) findTitled(title label, inRun map[label]snapshot.URN) snapshot.URN {
	if urn := inRun[title]; urn != "" {
		return urn
	}
	if urn := l.stored.byLabel[title]; urn != "" {
		return urn
	}
	return StandIn(title.typ, title.name)
}
