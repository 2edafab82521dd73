package preview

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

const howToGet = "To get a preview, run: pulumi preview --json > preview.json"

// Parse reads `pulumi preview --json`, or the engine's event lines. A run that failed is no error.
func Parse(data []byte) (Log, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	p := &parser{Preview: newPreview(Digest)}
	if err := p.read(text); err != nil {
		return nil, fmt.Errorf("%w. %s", err, howToGet)
	}
	p.finishSteps()
	if len(p.Steps) > 0 {
		p.Stack = p.Steps[0].URN.Parts().Stack
	}
	return Log{p.Preview}, nil
}

// A parser fills in a Preview.
type parser struct {
	*Preview
	unknownOp string // the last op that this version does not know
	sequence  sequence
}

// read tells the formats apart by the first object: an event has a key such as "preludeEvent".
func (p *parser) read(text string) error {
	scanner, err := jsonscan.Open(text)
	if err != nil {
		return err
	}
	start := scanner.Offset()
	members := scanner.Members(nil)
	if scanner.Err() != nil {
		return scanner.Err()
	}
	first := property.NewMap(property.Span(text, start, scanner.Offset()), members)
	for key := range first.Members() {
		if strings.HasSuffix(key, "Event") {
			return p.readEvents(text, start)
		}
	}
	if err := scanner.Close(start); err != nil {
		return err
	}
	return p.readDigest(first)
}

func (p *parser) readDigest(digest property.Map) error {
	if digest.Get("deployment").Exists() || digest.Get("checkpoint").Exists() {
		return errors.New("this is a state, not a preview; pass it with --state")
	}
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
		return errors.New(`not a preview: the JSON has no "steps"`)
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

func (p *parser) readEvents(text string, start int) error {
	p.Form = Events
	var diagnostics []diagnostic
	finished, failed := false, false
	for ; start >= 0; start = jsonscan.NextObject(text, start) {
		scanner := jsonscan.NewScanner(text, start)
		members := scanner.Members(nil)
		if scanner.Err() != nil {
			return scanner.Err()
		}
		event := property.NewMap(property.Span(text, start, scanner.Offset()), members)
		start = scanner.Offset()
		if step := event.Get("resourcePreEvent", "metadata"); step.Exists() {
			if err := p.readStep(step.ByStep(), eventKeys); err != nil {
				return fmt.Errorf("an event %w", err)
			}
		}
		p.readResult(event.Get("resOutputsEvent", "metadata"))
		diagnostics = appendDiagnostic(diagnostics, event.Get("diagnosticEvent"))
		if config := event.Get("preludeEvent", "config"); config.Exists() {
			p.Config = config
		}
		if summary := event.Get("summaryEvent"); summary.Exists() {
			result := summary.Get("result").Text()
			finished = true
			failed = failed || result != "" && result != "succeeded"
			p.readSummary(summary.Get("resourceChanges"))
		}
	}
	p.judge(diagnostics, failed)
	if !finished && p.Failure == nil {
		return errors.New("the events end before their summary, so the preview was cut short")
	}
	return nil
}

// appendDiagnostic keeps Pulumi's errors, and what the program wrote to standard error.
func appendDiagnostic(diagnostics []diagnostic, one property.Value) []diagnostic {
	severity := one.Get("severity").Text()
	if severity != "error" && severity != "info#err" {
		return diagnostics
	}
	return append(diagnostics, diagnostic{isError: severity == "error", text: one.Get("message").Text()})
}
