package preview

import (
	"strings"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A message is an error of Pulumi's with the lines that follow it, a warning, or one line of other output.
type message struct {
	lines, more []string
	severity    Severity
	title       title
	isWithin    bool // it stands between the start of the run and its summary, or below a title
	isLate      bool // it stands right after the summary
	isAfterEnd  bool // it follows the line with which Pulumi ends a failed run
}

// A title heads the messages of one resource, in the part that begins with "Diagnostics:".
type title struct {
	label
	urn    snapshot.URN // with --urns
	column int
}

// A messageReader collects what a run prints beside its steps.
type messageReader struct {
	all          []*message
	open         *message // the error that more lines may belong to
	last         *message // the error or warning that later paragraphs may belong to
	title        title
	closed       bool       // Pulumi has said that the run failed, and what follows is not from it
	endsRealRun  bool       // what it has said has failed is no preview
	afterSummary bool       // nothing but messages of Pulumi's has come since the summary
	programFails bool       // it has written an error, so its output is worth keeping
	hasYAMLError bool       // the input had one in its colours, which the lines have lost
	inRows       []*message // the first lines of errors, as rows show them
}

var (
	titleLine = pattern.MustCompile(`^(?:(\S+:\S+) \((.*?)\)|(urn:pulumi:.*?)):(?:\s+((?:error|warning): .*))?$`)
	// otherMessage matches the start of a message that is neither an error nor a warning.
	otherMessage = pattern.MustCompile(`^(?:info|debug): `)
	// afterthought matches the errors with which the CLI ends a run whose plan is whole.
	afterthought = pattern.MustCompile(
		`^error: (?:no changes were expected|confirmation (?:declined|cancelled)|--yes )`)
	// violation matches a policy that stops the run.
	violation      = pattern.MustCompile(`^(?:- |\S*@v\S* )?\[mandatory\] `)
	startOfRefusal = pattern.MustCompile(`(?:unable to (?:replace|delete) )?resource "urn:pulumi:`)
)

const (
	errorPrefix   = "error: "
	warningPrefix = "warning: "
	crashPrefix   = "Panic: " // in the banner with which the CLI itself crashes
)

// mostMoreLines is longer than the longest of Pulumi's messages, the banner around an integrity error.
const mostMoreLines = 60

// readTitle reports whether a line is a title. A paste may have the first message on the same line.
func (m *messageReader) readTitle(l line, isWithin bool) bool {
	if l.marks != "" || !strings.Contains(l.text, "):") && !strings.HasPrefix(l.text, "urn:") {
		return false
	}
	match := titleLine.FindStringSubmatch(l.text)
	if match == nil || match[3] != "" && m.open != nil && m.title.urn == "" { // the second is of a wrapped error
		return false
	}
	m.interrupt()
	m.title = title{label{shortType(match[1]), match[2]}, snapshot.URN(match[3]), l.column}
	if parts := m.title.urn.Parts(); parts.Type != "" {
		m.title.label = label{shortType(parts.Type), parts.Name}
	}
	if match[4] != "" {
		m.read(line{whole: match[4], column: l.column}, isWithin)
	}
	return true
}

// isContinuedBy reports whether a line is more of the open error, although it may look like a row without marks.
func (m *messageReader) isContinuedBy(l line) bool {
	return m.open != nil && l.marks == "" && l.text[0] < utf8.RuneSelf && !strings.HasPrefix(l.text, snapshot.RootType)
}

// interrupt ends the open message and its title, at a line that is a part of neither.
func (m *messageReader) interrupt() { m.open, m.last, m.title = nil, nil, title{} }

func (m *messageReader) read(l line, isWithin bool) {
	if l.column < m.title.column {
		m.title = title{}
	}
	text := strings.TrimPrefix(l.whole, "stderr: ") // as the Automation API relays it
	switch {
	case strings.HasPrefix(text, errorPrefix), strings.HasPrefix(text, crashPrefix),
		strings.HasPrefix(text, "panic: ") && !isWithin && !m.afterSummary:
		m.readError(text, isWithin)
	case strings.Contains(text, "[mandatory]") && violation.MatchString(text):
		m.readError(text, true)
	case strings.HasPrefix(text, warningPrefix):
		m.open, m.last = nil, &message{lines: []string{text}, severity: Warning, title: m.title, isWithin: isWithin}
		m.all = append(m.all, m.last)
	case otherMessage.MatchString(text):
		m.open, m.last = nil, nil
	case m.open != nil:
		m.open.lines = append(m.open.lines, text)
	default:
		if m.last != nil && len(m.last.more) < mostMoreLines {
			m.last.more = append(m.last.more, text)
		}
		m.readOutput(text, isWithin)
	}
}

// readOutput keeps a line if the program, and no other, may have written it after an error.
func (m *messageReader) readOutput(text string, isWithin bool) {
	mayBeProgram := isWithin || m.title.name != "" || m.afterSummary && !m.closed
	if mayBeProgram && (m.programFails || programError.MatchString(text)) {
		m.programFails = true
		m.all = append(m.all, &message{lines: []string{text}, isWithin: true})
		return
	}
	m.afterSummary = false
}

func (m *messageReader) readError(text string, isWithin bool) {
	if closingError.MatchString(text) {
		m.open, m.last, m.closed = nil, nil, true
		m.endsRealRun = !strings.Contains(text, "preview")
		return
	}
	// Among titles the root's may come first, and its closing error with it.
	isTitled := m.title.name != ""
	m.open = &message{
		lines: []string{text}, severity: Error, title: m.title,
		isWithin:   isWithin || isTitled && m.closed,
		isLate:     m.afterSummary && !m.closed && !afterthought.MatchString(text),
		isAfterEnd: m.closed && !isTitled && !startOfRefusal.MatchString(text),
	}
	m.last, m.all = m.open, append(m.all, m.open)
}

// readBlank ends an error, but not within a refusal's first sentence: a paste may have a blank after every line.
func (m *messageReader) readBlank() {
	if m.open != nil && (len(m.open.lines) > 2 || !startOfRefusal.MatchString(m.open.lines[0])) {
		m.open = nil
	}
}

func (m *message) text() string { return strings.Join(m.lines, "\n") }

func (m *message) isRefusal() bool { return m.severity == Error && refusedURNs(m.text()) != nil }
