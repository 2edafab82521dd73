package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A parser fills in the Preview of one run from JSON.
type parser struct {
	*Preview
	unknownOp string // the last op that this version does not know
	sequence  sequence

	// What events have shown so far.
	messages  []Message
	failed    bool
	failedOps map[snapshot.URN]string
	creations []property.Value // the steps that create a replacement
}

func newParser(form Form) *parser {
	return &parser{Preview: newPreview(form), failedOps: map[snapshot.URN]string{}}
}

func (p *parser) readDigest(digest property.Map) error {
	p.Config = digest.Get("config")
	steps, summary := digest.Get("steps"), digest.Get("changeSummary")
	for i, step := range steps.Elements() {
		if err := p.readStep(step.ByStep(), digestKeys); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	p.readSummary(summary)
	for _, one := range digest.Get("diagnostics").Elements() {
		p.readDiagnostic(one)
	}
	if !slices.ContainsFunc(p.messages, func(m Message) bool { return m.Severity == Error }) {
		p.recogniseRefresh(digest) // a destroy that stops early lacks the root too
	}
	p.noteFailedRefreshes(steps)
	neverBegan := !steps.Exists() && !summary.Exists() && digest.Get("duration").IsNumber()
	p.judge(p.messages, neverBegan || digest.Get("maybeCorrupt").IsTrue())
	hasNothingToDo := !steps.IsSet() && summary.IsObject()
	if !steps.IsArray() && !hasNothingToDo && p.Failure == nil && !p.Blocked {
		return errNoSteps
	}
	return p.checkUnknownOps()
}

// noteFailedRefreshes gives messages their operation if a digest ends among the steps of a refresh.
func (p *parser) noteFailedRefreshes(steps property.Value) {
	if p.messages == nil {
		return
	}
	lastOp := ""
	for _, step := range steps.Elements() {
		lastOp = step.Get("op").Text()
	}
	for i, m := range p.messages {
		if m.URN != "" && lastOp == "refresh" {
			p.messages[i].Op = cmp.Or(m.Op, "refresh")
		}
	}
}

// readSummary reads the count of each op, which leaves out a count of 0.
func (p *parser) readSummary(counts property.Value) {
	if !counts.IsObject() {
		return
	}
	p.Summary = &Summary{}
	for op, value := range counts.Members() {
		count, _ := strconv.Atoi(value.Raw)
		p.Summary.Total += count
		switch Action(op) {
		case Replace:
			p.Summary.Replaced = count
		case Delete:
			p.Summary.Deleted = count
		default:
		}
	}
	p.registeredNothing = p.Summary.Total <= 1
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
		return errors.New("a step has an unknown op, " +
			"and the summary counts more replacements and deletions than the other steps have")
	}
	return nil
}

// checkLostEvents refuses events whose summary counts replacements or deletions, if none of those is among them.
func (p *parser) checkLostEvents() error {
	hasSome := len(p.Leftovers) > 0 || slices.ContainsFunc(p.Steps, (*Step).Destructive)
	if p.Summary == nil || p.Summary.Replaced+p.Summary.Deleted == 0 || hasSome {
		return nil
	}
	return errors.New("the summary counts replacements or deletions, but their events are missing")
}

func (p *parser) readEvent(event property.Map) error {
	p.readDiagnostic(event.Get("diagnosticEvent"))
	if config := event.Get("preludeEvent", "config"); config.Exists() {
		p.Config = config
	}
	if summary := event.Get("summaryEvent"); summary.IsObject() {
		result := summary.Get("result").Text()
		p.failed = p.failed || result != "" && result != "succeeded"
		p.isReal = p.isReal || summary.Get("isPreview").Raw == "false"
		p.Summary = &Summary{}
		p.readSummary(summary.Get("resourceChanges"))
	}
	if failure := event.Get("resOpFailedEvent"); failure.IsSet() {
		p.failed, p.isReal = true, true
		p.failedOps[snapshot.URN(failure.Get("metadata", "urn").Text())] = failure.Get("metadata", "op").Text()
	}
	if step := event.Get("resourcePreEvent", "metadata"); step.Exists() {
		if step.Get("op").Text() == "create-replacement" {
			p.creations = append(p.creations, step)
		}
		return p.readStep(step.ByStep(), eventKeys)
	}
	p.readResult(event.Get("resOutputsEvent", "metadata"))
	return nil
}

// finish returns the run, once all of it is read.
func (p *parser) finish() *Preview {
	if p.Form == Events {
		p.readFailedReplacements()
		for i, m := range p.messages {
			p.messages[i].Op = cmp.Or(p.failedOps[m.URN], m.Op)
		}
		p.judge(p.messages, p.failed)
	}
	p.finishSteps()
	if len(p.Steps) > 0 {
		parts := p.Steps[0].URN.Parts()
		p.Stack = parts.Stack
		p.roots = []string{rootName(parts)}
	}
	return p.Preview
}

// readFailedReplacements adds the replacements that got no further than their creation, and so have no replace op.
func (p *parser) readFailedReplacements() {
	for _, creation := range p.creations {
		if members := creation.ByStep(); p.Step(snapshot.URN(creation.Get("urn").Text())) == nil {
			members[property.Step{Key: "op"}] = property.Parse(`"replace"`)
			_ = p.readStep(members, eventKeys) // it has been read once without an error
		}
	}
}

var severities = map[string]Severity{"error": Error, "warning": Warning, "info#err": Output}

// readDiagnostic keeps Pulumi's errors and warnings, and what the program wrote to standard error.
func (p *parser) readDiagnostic(one property.Value) {
	severity, isKept := severities[one.Get("severity").Text()]
	if !isKept {
		return
	}
	m := Message{Severity: severity, Text: one.Get("message").Text()}
	if severity != Output { // the colours of other output tell who wrote it
		m.Text = colour.ReplaceAllString(m.Text, "")
	}
	if urn := snapshot.URN(one.Get("urn").Text()); urn.Valid() && !urn.IsRoot() {
		m.URN = urn
	}
	m.readSubject()
	p.messages = append(p.messages, m)
}
