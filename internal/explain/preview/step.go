package preview

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// stepKeys are the keys of a step that the two formats spell differently.
type stepKeys struct{ old, new, reasons, diffs, kind string }

var (
	digestKeys = stepKeys{"oldState", "newState", "replaceReasons", "diffReasons", "kind"}
	eventKeys  = stepKeys{"old", "new", "keys", "diffs", "diffKind"}
)

// readStep reads one step of either format.
func (p *parser) readStep(members map[property.Step]property.Value, keys stepKeys) error {
	get := func(key string) property.Value { return members[property.Step{Key: key}] }
	op := get("op").Text()
	step := &Step{Action: Action(op), URN: snapshot.URN(get("urn").Text())}
	if op == "" || step.URN == "" {
		return errors.New("has no op or no urn")
	}
	before, after := get(keys.old), get(keys.new)
	switch op {
	case "create":
		step.New, step.Recreated = readResource(step.URN, after), p.sequence.has("refresh", step.URN)
		p.add(step)
	case "update", "replace":
		step.Old, step.New = readResource(step.URN, before), readResource(step.URN, after)
		step.Protected = step.Old.Protect && step.New.Protect
		step.readReasons(get(keys.reasons), get(keys.diffs), get("detailedDiff"), keys.kind)
		if step.Action == Replace {
			p.readOrder(step)
		}
		p.add(step)
	case "delete", "delete-replaced":
		step.Action = Delete
		step.Old = readResource(step.URN, before)
		p.readDeletion(step, op)
	case "create-replacement":
		p.readSecondHalf(step.URN)
	case "read":
		p.addRead(readResource(step.URN, after))
	case "same":
		p.recogniseDestroy(step.URN, after)
		p.addSameProvider(step, before, after)
	case "read-replacement", "refresh", "discard", "discard-replaced", "remove-pending-replace", "import",
		"import-replacement", "diff", "extend-parameterize":
	default:
		p.unknownOp = op
	}
	p.sequence.record(op, step.URN)
	return nil
}

// readDeletion keeps apart the deletion of a resource, and that of an object which is or was replaced.
func (p *parser) readDeletion(step *Step, op string) {
	step.Protected = step.Old.Protect
	if op == "delete-replaced" || step.Old.Delete {
		p.Leftovers = append(p.Leftovers, step)
		return
	}
	p.add(step)
	p.sequence.hasDeletion = true
}

func (p *parser) addSameProvider(step *Step, before, after property.Value) {
	if !snapshot.IsProviderType(step.URN.Parts().Type) {
		return
	}
	if p.SameProviders == nil {
		p.SameProviders = map[snapshot.URN]*Step{}
	}
	step.Old, step.New = readResource(step.URN, before), readResource(step.URN, after)
	p.SameProviders[step.URN] = step
}

func (p *parser) addRead(r *snapshot.Resource) {
	if p.Reads == nil {
		p.Reads = map[snapshot.URN]*snapshot.Resource{}
	}
	p.Reads[r.URN] = r
}

// finishSteps takes the second halves of this run's own replacements out of the Leftovers.
// Under an alias, the old object is deleted by its old URN. It also takes back a destroy that the steps rule out.
func (p *parser) finishSteps() {
	type object struct {
		urn snapshot.URN
		id  string
	}
	replaced := map[object]bool{}
	for _, step := range p.Steps {
		if step.Action == Replace {
			replaced[object{step.Old.URN, step.Old.ID}], replaced[object{step.URN, step.Old.ID}] = true, true
		}
	}
	p.Leftovers = slices.DeleteFunc(p.Leftovers, func(s *Step) bool { return replaced[object{s.URN, s.Old.ID}] })
	if p.Command == DestroyCommand && slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Action != Delete }) {
		p.Command = UnknownCommand
	}
}

// readResource reads a step's old or new state. If the preview leaves it out, the URN gives a minimal one.
func readResource(urn snapshot.URN, state property.Value) *snapshot.Resource {
	if state.IsObject() {
		return snapshot.ParseResource(state.Raw)
	}
	return bareResource(urn)
}

// bareResource returns the entry of a resource of which only the URN is known.
func bareResource(urn snapshot.URN) *snapshot.Resource {
	typ := jsonscan.Quote(urn.Parts().Type)
	return snapshot.ParseResource(`{"custom":true,"urn":` + jsonscan.Quote(string(urn)) + `,"type":` + typ + "}")
}

// readReasons prefers the detailed diff, which has whole paths where the lists have top-level keys.
func (s *Step) readReasons(reasons, diffs, detailed property.Value, kindKey string) {
	detailedReasons, detailedDiffs := map[string]bool{}, map[string]bool{}
	for text, change := range detailed.Members() {
		path := inputPath(text)
		s.Diffs = append(s.Diffs, path)
		detailedDiffs[path[0].Key] = true
		if strings.HasSuffix(change.Get(kindKey).Text(), "-replace") {
			s.Reasons = append(s.Reasons, path)
			detailedReasons[path[0].Key] = true
		}
	}
	for _, text := range reasons.Texts() {
		if path := inputPath(text); !detailedReasons[path[0].Key] {
			s.Reasons = append(s.Reasons, path)
		}
	}
	for _, text := range diffs.Texts() {
		if path := inputPath(text); !detailedDiffs[path[0].Key] {
			s.Diffs = append(s.Diffs, path)
		}
	}
	slices.SortFunc(s.Reasons, func(a, b property.Path) int { return cmp.Compare(a.String(), b.String()) })
}

// inputPath returns a path that starts with a key. A text that is no such path is taken as one key.
func inputPath(text string) property.Path {
	path, err := property.ParsePath(text)
	if err != nil || len(path) == 0 || path[0].IsIndex {
		return property.Keys(text)
	}
	return path
}
