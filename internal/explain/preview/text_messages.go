package preview

import (
	"regexp"
	"slices"
	"strings"
)

// A message is an error of Pulumi's with the lines that follow it, or one line of other output.
type message struct {
	lines    []string
	isError  bool
	isWithin bool // it stands between the start of the run and its summary, or right after that
}

// A messageReader collects what a run prints beside its steps.
type messageReader struct {
	all          []*message
	open         *message // the error that more lines may belong to
	closed       bool     // Pulumi has said that the run failed, and what follows is not from it
	afterSummary bool     // nothing but messages of Pulumi's has come since the summary
	programFails bool     // it has written an error, so its output is worth keeping
	hasYAMLError bool     // the input had one in its colours, which the lines have lost
	inRows       []string // the first lines of errors, as rows show them
}

var (
	// otherMessage matches the start of a message that is no error, and the title of a resource's messages.
	otherMessage = regexp.MustCompile(`^(?:warning|info|debug): |^\S+:\S+ \(.*\):$|^urn:pulumi:.*:$`)
	// afterthought matches the errors with which the CLI ends a run whose plan is whole.
	afterthought = regexp.MustCompile(`^error: (?:no changes were expected|confirmation (?:declined|cancelled)|--yes )`)
	// violation matches a policy that stops the run.
	violation      = regexp.MustCompile(`^(?:- |\S*@v\S* )?\[mandatory\] `)
	startOfRefusal = regexp.MustCompile(`(?:unable to (?:replace|delete) )?resource "urn:pulumi:`)
)

const errorPrefix = "error: "

func (m *messageReader) read(text string, isWithin bool) {
	switch {
	case strings.HasPrefix(text, errorPrefix):
		m.readError(text, isWithin)
	case strings.Contains(text, "[mandatory]") && violation.MatchString(text):
		m.readError(text, true)
	case !isWithin && !m.afterSummary && m.open == nil: // it is from another program
	case otherMessage.MatchString(text):
		m.open = nil
	case m.open != nil:
		m.open.lines = append(m.open.lines, text)
	case (isWithin || m.afterSummary && !m.closed) && (m.programFails || programError.MatchString(text)):
		m.programFails = true
		m.all = append(m.all, &message{lines: []string{text}, isWithin: true})
	default:
		m.afterSummary = false
	}
}

func (m *messageReader) readError(text string, isWithin bool) {
	if closingError.MatchString(text) {
		m.open, m.closed = nil, true
		return
	}
	isLate := m.afterSummary && !m.closed && !afterthought.MatchString(text)
	m.open = &message{lines: []string{text}, isError: true, isWithin: isWithin || isLate}
	if !m.closed || startOfRefusal.MatchString(text) {
		m.all = append(m.all, m.open)
	}
}

// readBlank ends an error, but not within a refusal's first sentence: a paste may have a blank after every line.
func (m *messageReader) readBlank() {
	if m.open != nil && (len(m.open.lines) > 2 || !startOfRefusal.MatchString(m.open.lines[0])) {
		m.open = nil
	}
}

// isPulumis reports whether the messages alone show that Pulumi ran.
func (m *messageReader) isPulumis() bool {
	return m.closed || slices.ContainsFunc(m.all, func(one *message) bool {
		return one.isError && refusedURNs(one.text()) != nil
	})
}

func (m *message) text() string { return strings.Join(m.lines, "\n") }

func (r *textRun) saysItFailed() bool {
	m := &r.messages
	return m.closed || r.summary.hasErrors || r.rows.showErrors || m.hasYAMLError && m.programFails
}

// diagnostics returns the run's messages, and whether it says that it failed.
// Other programs in a log write "error: " too, so where nothing else shows a failure only some of those count.
func (r *textRun) diagnostics() (all []diagnostic, failed bool) {
	m := &r.messages
	failed = r.saysItFailed()
	// The rows of a whole run would show an error of Pulumi's.
	rowsDeny := !failed && !r.hasBlocks && r.roots != nil && r.finalSummary() != nil
	hasError := false
	for _, one := range m.all {
		text := one.text()
		isError := one.isError && (one.isWithin && !rowsDeny || refusedURNs(text) != nil)
		hasError = hasError || isError
		if isError || one.isWithin {
			all = append(all, diagnostic{isError: isError, text: text})
		}
	}
	if failed && !hasError {
		for _, text := range m.strayErrors() {
			all = append(all, diagnostic{isError: true, text: text})
		}
	}
	return all, failed
}

// strayErrors returns the errors that explain a failure when the run itself has none: those in its rows, or else those
// around it. A log may not keep standard error in step with standard output.
func (m *messageReader) strayErrors() []string {
	if m.inRows != nil {
		return slices.Compact(slices.Clone(m.inRows))
	}
	var texts []string
	for _, one := range m.all {
		if one.isError {
			texts = append(texts, one.text())
		}
	}
	return texts
}
