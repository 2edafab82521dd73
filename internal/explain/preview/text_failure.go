package preview

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Once a text is read, its messages are sorted into those of a run and those around it.

// as returns the message for callers, with the severity that it turns out to have.
func (m *message) as(severity Severity) Message {
	one := Message{Severity: severity, Text: m.text(), More: strings.Join(m.more, "\n")}
	if m.title.typ != snapshot.RootType {
		one.title, one.URN = m.title.label, m.title.urn
	}
	one.readSubject()
	return one
}

// loose returns a message that stands outside any run.
func (m *message) loose() Message {
	one := m.as(m.severity)
	if m.isRefusal() {
		refused := refusedURNs(one.Text)
		one.URN = refused[len(refused)-1] // the protected one
	}
	one.MayBeForeign = m.title.name == "" && one.URN == ""
	return one
}

func (r *textRun) saysItFailed() bool {
	m := &r.messages
	return m.closed || r.summary.hasErrors || r.rows.showErrors || m.hasYAMLError && m.programFails
}

// isRefusalAlone reports whether all that a text shows of a run is that a resource is protected.
func (r *textRun) isRefusalAlone() bool {
	isOtherError := func(m *message) bool { return m.severity != Warning && !m.isRefusal() }
	all := r.messages.all
	return !r.hasBegun() && slices.ContainsFunc(all, (*message).isRefusal) && !slices.ContainsFunc(all, isOtherError)
}

func (m *message) standsInRun() bool { return m.isWithin && !m.isAfterEnd }

// sortMessages returns the run's own messages, and those that only stand near it.
func (r *textRun) sortMessages() (own, loose []Message) {
	m := &r.messages
	isOwnError := r.errorTest()
	// A log may end before the diagnostics, or may not keep standard error in step with standard output.
	lacksReason := !slices.ContainsFunc(m.all, isOwnError)
	switch {
	case lacksReason && m.inRows != nil && (r.saysItFailed() || r.finalSummary() == nil):
		own = m.errorsInRows()
	case lacksReason && r.saysItFailed():
		isOwnError = func(one *message) bool { return one.severity == Error && !one.isAfterEnd }
	}
	for _, one := range m.all {
		switch {
		case isOwnError(one):
			own = append(own, one.as(Error))
		case !one.standsInRun():
			loose = append(loose, one.loose())
		case one.severity == Warning:
			own = append(own, one.as(Warning))
		default:
			own = append(own, one.as(Output))
		}
	}
	return own, loose
}

// errorTest returns what tells the run's errors from those of other programs in a log, which write "error: " too.
func (r *textRun) errorTest() func(*message) bool {
	// The rows of a whole run would show an error of Pulumi's.
	rowsDeny := !r.saysItFailed() && !r.hasBlocks && r.roots != nil && r.finalSummary() != nil
	return func(one *message) bool {
		return one.severity == Error && (one.standsInRun() || one.isLate) && !rowsDeny || one.isRefusal()
	}
}

func (m *messageReader) errorsInRows() []Message {
	var errors []Message
	for _, one := range m.inRows {
		errors = append(errors, one.as(Error))
	}
	return slices.Compact(errors)
}

// looseMessages returns all errors and warnings, for a text that is no run.
func (m *messageReader) looseMessages() []Message {
	var loose []Message
	for _, one := range m.all {
		if one.severity != Output {
			loose = append(loose, one.loose())
		}
	}
	return loose
}
