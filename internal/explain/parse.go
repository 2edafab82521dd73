// Package explain reads the output of `pulumi preview`, and traces its replacements and deletions to their causes.
package explain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// An Action is what a preview does to a resource, once its steps are taken together.
type Action string

// The actions that matter here. Reads, imports and the like count as Same.
const (
	Same    Action = "same"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// A Step is the action on one resource. Old and New are nil where there is no such state.
type Step struct {
	Action   Action
	URN      snapshot.URN
	Old, New *snapshot.Resource
	// Reasons are the paths of the inputs that force a replacement; Diffs are all that changed.
	Reasons, Diffs []property.Path
}

// Destructive reports whether the step replaces or deletes.
func (s *Step) Destructive() bool { return s.Action == Replace || s.Action == Delete }

// A Preview is a successful preview.
type Preview struct {
	Steps []*Step
	// Events is set for the engine's event lines, whose states carry no dependencies.
	Events bool
	// Leftovers are the deletions of objects that an earlier update replaced, where the preview shows them.
	Leftovers []*Step

	unknownOp string
	config    property.Value
	byURN     map[snapshot.URN]*Step
}

// A FailedError is a preview that Pulumi could not finish, so that its steps are not the whole plan.
type FailedError struct{ Messages string }

func (e *FailedError) Error() string { return "the preview failed" }

const howToGet = "To get a preview, run: pulumi preview --json > preview.json"

// Parse reads `pulumi preview --json`, or the engine's event lines.
func Parse(data []byte) (*Preview, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	p := &Preview{byURN: map[snapshot.URN]*Step{}}
	if err = p.read(text); err != nil && !errors.As(err, new(*FailedError)) {
		return nil, fmt.Errorf("%w. %s", err, howToGet)
	}
	p.Leftovers = slices.DeleteFunc(p.Leftovers, func(leftover *Step) bool {
		own := p.byURN[leftover.URN]
		return own != nil && own.Action == Replace && own.Old.ID == leftover.Old.ID
	})
	return p, err
}

func (p *Preview) read(text string) error {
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

func (p *Preview) readDigest(digest property.Map) error {
	var failures []string
	for _, diagnostic := range digest.Get("diagnostics").Elements() {
		if diagnostic.Get("severity").Text() == "error" {
			failures = append(failures, diagnostic.Get("message").Text())
		}
	}
	steps := digest.Get("steps")
	switch {
	case failures != nil || digest.Get("maybeCorrupt").IsTrue():
		return &FailedError{strings.Join(failures, "\n")}
	case digest.Get("deployment").Exists() || digest.Get("checkpoint").Exists():
		return errors.New("this is a state, not a preview; pass it with --state")
	case !steps.IsArray() && (steps.IsSet() || !digest.Get("changeSummary").IsObject()):
		return errors.New(`not a preview: the JSON has no "steps"`)
	}
	p.config = digest.Get("config")
	for i, step := range steps.Elements() {
		if err := p.add(step.ByStep(), digestKeys); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	// A newer CLI may have harmless ops of its own. It is only wrong to pass over one that the summary counts.
	summary, counted := digest.Get("changeSummary"), 0
	for _, op := range []Action{Replace, Delete} {
		count, _ := strconv.Atoi(summary.Get(string(op)).Raw)
		counted += count
	}
	if read := len(slices.DeleteFunc(slices.Clone(p.Steps), func(s *Step) bool { return !s.Destructive() })); p.unknownOp != "" && read < counted {
		return fmt.Errorf("a step has the unknown op %q, and the summary counts more replacements and deletions than the other steps have", p.unknownOp)
	}
	return nil
}

func (p *Preview) readEvents(text string, start int) error {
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
			if err := p.add(step.ByStep(), eventKeys); err != nil {
				return fmt.Errorf("an event %w", err)
			}
		}
		if diagnostic := event.Get("diagnosticEvent"); diagnostic.Get("severity").Text() == "error" {
			failures = append(failures, diagnostic.Get("message").Text())
		}
		if config := event.Get("preludeEvent", "config"); config.Exists() {
			p.config = config
		}
		if summary := event.Get("summaryEvent"); summary.Exists() {
			if finished = true; !slices.Contains([]string{"", "succeeded"}, summary.Get("result").Text()) {
				failures = append(failures, "")
			}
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

// stepKeys are the keys that the two formats spell differently.
type stepKeys struct{ old, new, reasons, diffs, kind string }

var (
	digestKeys = stepKeys{"oldState", "newState", "replaceReasons", "diffReasons", "kind"}
	eventKeys  = stepKeys{"old", "new", "keys", "diffs", "diffKind"}
)

func (p *Preview) add(members map[property.Step]property.Value, keys stepKeys) error {
	get := func(key string) property.Value { return members[property.Step{Key: key}] }
	op := get("op").Text()
	step := &Step{Action: Action(op), URN: snapshot.URN(get("urn").Text())}
	if op == "" || step.URN == "" {
		return errors.New("has no op or no urn")
	}
	resource := func(state property.Value) *snapshot.Resource {
		if !state.IsObject() {
			state.Raw = `{"custom":true,"urn":` + jsonscan.Quote(string(step.URN)) + `,"type":` + jsonscan.Quote(step.URN.Parts().Type) + "}"
		}
		return snapshot.ParseResource(state.Raw)
	}
	switch op {
	case "create":
		step.New = resource(get(keys.new))
	case "update", "replace":
		step.Old, step.New = resource(get(keys.old)), resource(get(keys.new))
		step.readReasons(get(keys.reasons), get(keys.diffs), get("detailedDiff"), keys.kind)
	case "delete", "delete-replaced":
		step.Action, step.Old = Delete, resource(get(keys.old))
		if op == "delete-replaced" || step.Old.Delete {
			p.Leftovers = append(p.Leftovers, step)
			return nil
		}
	case "same", "create-replacement", "read", "read-replacement", "refresh", "discard", "discard-replaced",
		"remove-pending-replace", "import", "import-replacement", "diff", "extend-parameterize":
		return nil
	default:
		p.unknownOp = op
		return nil
	}
	if earlier := p.byURN[step.URN]; earlier == nil {
		p.byURN[step.URN], p.Steps = step, append(p.Steps, step)
	} else if !earlier.Destructive() {
		*earlier = *step
	}
	return nil
}

// readReasons prefers the detailed diff, which has whole paths where the lists have top-level keys.
func (s *Step) readReasons(reasons, diffs, detailed property.Value, kindKey string) {
	parse := func(text string) property.Path {
		if path, err := property.ParsePath(text); err == nil && len(path) > 0 && !path[0].IsIndex {
			return path
		}
		return property.Keys(text)
	}
	detailedReasons, detailedDiffs := map[string]bool{}, map[string]bool{}
	for text, change := range detailed.Members() {
		path := parse(text)
		s.Diffs, detailedDiffs[path[0].Key] = append(s.Diffs, path), true
		if strings.HasSuffix(change.Get(kindKey).Text(), "-replace") {
			s.Reasons, detailedReasons[path[0].Key] = append(s.Reasons, path), true
		}
	}
	for _, text := range reasons.Texts() {
		if path := parse(text); !detailedReasons[path[0].Key] {
			s.Reasons = append(s.Reasons, path)
		}
	}
	for _, text := range diffs.Texts() {
		if path := parse(text); !detailedDiffs[path[0].Key] {
			s.Diffs = append(s.Diffs, path)
		}
	}
	slices.SortFunc(s.Reasons, func(a, b property.Path) int { return cmp.Compare(a.String(), b.String()) })
}
