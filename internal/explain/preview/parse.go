package preview

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

const howToGet = "To get a preview, run: pulumi preview --json > preview.json"

// Parse reads `pulumi preview --json`, or the engine's event lines.
// For a preview that Pulumi could not finish, the error is a *FailedError.
func Parse(data []byte) (*Preview, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	p := &parser{Preview: &Preview{byURN: map[snapshot.URN]*Step{}}}
	err = p.read(text)
	if err != nil && !errors.As(err, new(*FailedError)) {
		return nil, fmt.Errorf("%w. %s", err, howToGet)
	}
	p.Leftovers = slices.DeleteFunc(p.Leftovers, p.isHalfOfReplacement)
	return p.Preview, err
}

// A parser fills in a Preview.
type parser struct {
	*Preview
	unknownOp string // the last op that this version does not know
}

// isHalfOfReplacement reports whether a deletion is of the object that this same preview replaces.
func (p *parser) isHalfOfReplacement(deletion *Step) bool {
	step := p.Step(deletion.URN)
	return step != nil && step.Action == Replace && step.Old.ID == deletion.Old.ID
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
	var failures []string
	for _, diagnostic := range digest.Get("diagnostics").Elements() {
		failures = appendIfError(failures, diagnostic)
	}
	steps, summary := digest.Get("steps"), digest.Get("changeSummary")
	hasNothingToDo := !steps.IsSet() && summary.IsObject()
	switch {
	case failures != nil || digest.Get("maybeCorrupt").IsTrue():
		return &FailedError{strings.Join(failures, "\n")}
	case digest.Get("deployment").Exists() || digest.Get("checkpoint").Exists():
		return errors.New("this is a state, not a preview; pass it with --state")
	case !steps.IsArray() && !hasNothingToDo:
		return errors.New(`not a preview: the JSON has no "steps"`)
	}
	p.Config = digest.Get("config")
	for i, step := range steps.Elements() {
		if err := p.readStep(step.ByStep(), digestKeys); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	return p.checkUnknownOps(summary)
}

// checkUnknownOps accepts the ops of a newer CLI, unless the summary shows that they replace or delete something.
func (p *parser) checkUnknownOps(summary property.Value) error {
	if p.unknownOp == "" {
		return nil
	}
	unseen := 0
	for _, op := range []Action{Replace, Delete} {
		count, _ := strconv.Atoi(summary.Get(string(op)).Raw) // the summary leaves out a count of 0
		unseen += count
	}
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
	p.Events = true
	var failures []string
	finished := false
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
		failures = appendIfError(failures, event.Get("diagnosticEvent"))
		if config := event.Get("preludeEvent", "config"); config.Exists() {
			p.Config = config
		}
		summary := event.Get("summaryEvent")
		finished = finished || summary.Exists()
		if result := summary.Get("result").Text(); result != "" && result != "succeeded" {
			failures = append(failures, "") // a failure without a message
		}
	}
	if failures != nil {
		return &FailedError{strings.Join(failures, "\n")}
	}
	if !finished {
		return errors.New("the events end before their summary, so the preview was cut short")
	}
	return nil
}

func appendIfError(messages []string, diagnostic property.Value) []string {
	if diagnostic.Get("severity").Text() == "error" {
		return append(messages, diagnostic.Get("message").Text())
	}
	return messages
}
