package preview

import (
	"fmt"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A parser fills in the Preview of one run from JSON.
type parser struct {
	*Preview
	unknownOp string // the last op that this version does not know
	sequence  sequence

	// What events have shown so far.
	diagnostics []diagnostic
	failed      bool
}

func newParser(form Form) *parser { return &parser{Preview: newPreview(form)} }

func (p *parser) readDigest(digest property.Map) error {
	p.Config = digest.Get("config")
	steps, summary := digest.Get("steps"), digest.Get("changeSummary")
	for i, step := range steps.Elements() {
		if err := p.readStep(step.ByStep(), digestKeys); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	p.readSummary(summary)
	p.recogniseRefresh(digest)
	var diagnostics []diagnostic
	for _, one := range digest.Get("diagnostics").Elements() {
		diagnostics = appendDiagnostic(diagnostics, one)
	}
	p.judge(diagnostics, digest.Get("maybeCorrupt").IsTrue())
	hasNothingToDo := !steps.IsSet() && summary.IsObject()
	if !steps.IsArray() && !hasNothingToDo && p.Failure == nil && !p.Blocked {
		return errNoSteps
	}
	return p.checkUnknownOps()
}

// readSummary reads the count of each op, which leaves out a count of 0.
func (p *parser) readSummary(counts property.Value) {
	if !counts.IsObject() {
		return
	}
	p.Summary = &Summary{}
	total := 0
	for op, value := range counts.Members() {
		count, _ := strconv.Atoi(value.Raw)
		total += count
		switch Action(op) {
		case Replace:
			p.Summary.Replaced = count
		case Delete:
			p.Summary.Deleted = count
		default:
		}
	}
	p.registeredNothing = total <= 1
}

// checkUnknownOps accepts the ops of a newer CLI, unless the summary shows that they replace or delete something.
func (p *parser) checkUnknownOps() error {
	if p.unknownOp == "" || p.Summary == nil {
		return nil
	}
	unseen := p.Summary.Replaced + p.Summary.Deleted
	for _, step := range p.Steps {
		if step.Destructive() {
			unseen--
		}
	}
	if unseen > 0 {
		return fmt.Errorf("a step has the unknown op %q, "+
			"and the summary counts more replacements and deletions than the other steps have", p.unknownOp)
	}
	return nil
}

func (p *parser) readEvent(event property.Map) error {
	p.diagnostics = appendDiagnostic(p.diagnostics, event.Get("diagnosticEvent"))
	if config := event.Get("preludeEvent", "config"); config.Exists() {
		p.Config = config
	}
	if summary := event.Get("summaryEvent"); summary.IsObject() {
		result := summary.Get("result").Text()
		p.failed = p.failed || result != "" && result != "succeeded"
		p.Summary = &Summary{}
		p.readSummary(summary.Get("resourceChanges"))
	}
	if step := event.Get("resourcePreEvent", "metadata"); step.Exists() {
		return p.readStep(step.ByStep(), eventKeys)
	}
	p.readResult(event.Get("resOutputsEvent", "metadata"))
	return nil
}

// finish returns the run, once all of it is read.
func (p *parser) finish() *Preview {
	if p.Form == Events {
		p.judge(p.diagnostics, p.failed)
	}
	p.finishSteps()
	if len(p.Steps) > 0 {
		parts := p.Steps[0].URN.Parts()
		p.Stack = parts.Stack
		p.roots = []string{rootName(parts)}
	}
	return p.Preview
}

// appendDiagnostic keeps Pulumi's errors, and what the program wrote to standard error.
func appendDiagnostic(diagnostics []diagnostic, one property.Value) []diagnostic {
	severity := one.Get("severity").Text()
	if severity != "error" && severity != "info#err" {
		return diagnostics
	}
	return append(diagnostics, diagnostic{isError: severity == "error", text: one.Get("message").Text()})
}
