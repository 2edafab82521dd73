package report

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
)

var gateTexts = map[gate.Result]string{
	gate.Passed:  "this update passes the gate",
	gate.Failed:  "this update fails the gate",
	gate.Unknown: "this update cannot be judged, so it does not pass the gate",
}

// isGrave reports whether a change is shown at once, and not folded away.
func isGrave(c gate.Change) bool { return c.HoldsData || c.Protected || c.Allow != nil }

func failOnFlags(verdict gate.Verdict) string {
	flags := make([]string, len(verdict.Rules))
	for i, rule := range verdict.Rules {
		flags[i] = "--fail-on " + string(rule)
	}
	return strings.Join(flags, " ")
}

// gate ends a report with the verdict, unless its first line has said as much.
func (p *Printer) gate(verdict gate.Verdict) {
	if verdict.IsDefault() {
		return
	}
	style := Red
	if verdict.Result == gate.Passed {
		style = Green
	}
	p.Blank()
	p.Line(style, sentence(gateTexts[verdict.Result]+" ("+failOnFlags(verdict)+")"))
	for _, reason := range verdict.Reasons {
		p.Paragraph("  ", reason)
	}
}
