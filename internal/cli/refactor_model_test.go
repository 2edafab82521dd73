package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// This file stands in for the engine: it makes a state and a preview from two versions of a program.

// A declared is a resource of a program. Its key stays the same across a refactor.
type declared struct {
	key, typ, name string
	parent         string // a key; empty for the root
	// inputs are literal, but for ${KEY.name} and ${KEY.arn}. A preview does not know the ARN of a new resource.
	inputs map[string]string
}

func declareRole(key string, inputs ...string) declared {
	d := declared{key: key, typ: statetest.Role, name: key, inputs: map[string]string{}}
	for pair := range slices.Chunk(inputs, 2) {
		d.inputs[pair[0]] = pair[1]
	}
	return d
}

func declareGroup(key string) declared {
	return declared{key: key, typ: "shop:index:Group", name: key}
}

func (d declared) as(name string) declared     { d.name = name; return d }
func (d declared) under(key string) declared   { d.parent = key; return d }
func (d declared) ofType(typ string) declared  { d.typ = typ; return d }
func (d declared) isComponent() bool           { return strings.HasPrefix(d.typ, "shop:") }
func urnOf(r *statetest.Resource) (urn string) { return string(r.URN) }

// A refactor is a state, and what a changed program makes of it.
type refactor struct {
	before, after *statetest.State
	old, next     map[string]*statetest.Resource // by key
}

func newRefactor(before, after []declared) refactor {
	r := refactor{before: statetest.New("dev"), after: statetest.New("dev")}
	r.old = register(r.before, before, nil)
	existing := map[string]*statetest.Resource{}
	for _, old := range r.before.Resources {
		existing[urnOf(old)] = old
	}
	r.next = register(r.after, after, existing)
	return r
}

// register does what the engine does with a program. existing is nil for an update, and else the state to preview on.
func register(s *statetest.State, program []declared, existing map[string]*statetest.Resource) (
	byKey map[string]*statetest.Resource,
) {
	byKey = map[string]*statetest.Resource{"": s.Root()}
	for i, d := range program {
		if d.isComponent() {
			byKey[d.key] = s.Add(byKey[d.parent], d.typ, d.name)
			continue
		}
		r := s.CustomUnder(byKey[d.parent], d.typ, d.name, "", object{}, nil)
		byKey[d.key] = r
		for _, key := range slices.Sorted(maps.Keys(d.inputs)) {
			r.Inputs[key] = resolve(r, key, d.inputs[key], byKey)
		}
		old := existing[urnOf(r)]
		if r.Inputs["name"] == nil {
			r.Inputs["name"] = fmt.Sprintf("%s-%07x", d.name, 0xa000000+i+len(existing)<<12)
			r.Inputs["__defaults"] = []string{"name"}
		}
		switch {
		case old != nil:
			r.ID, r.Outputs, r.Inputs["name"] = old.ID, old.Outputs, old.Inputs["name"]
		case existing == nil:
			r.ID = statetest.ID(fmt.Sprint(r.Inputs["name"]))
			r.Outputs = object{"name": r.ID, "arn": "arn:aws:iam::1:role/" + string(r.ID)}
		}
	}
	return byKey
}

func resolve(r *statetest.Resource, key, text string, byKey map[string]*statetest.Resource) any {
	before, rest, refers := strings.Cut(text, "${")
	if !refers {
		statetest.Depend(r, key)
		return text
	}
	reference, after, _ := strings.Cut(rest, "}")
	name, output, _ := strings.Cut(reference, ".")
	source := byKey[name]
	statetest.Depend(r, key, source)
	switch {
	case output == "name":
		return fmt.Sprint(before, source.Inputs["name"], after)
	case source.Outputs == nil:
		return statetest.Unknown
	}
	return fmt.Sprint(before, source.Outputs[output], after)
}

// changes returns the resources that only the new program has, and in reverse those that only the state has.
func (r refactor) changes() (created, deleted []*statetest.Resource) {
	only := func(s, other *statetest.State) []*statetest.Resource {
		has := map[string]bool{}
		for _, resource := range other.Resources {
			has[urnOf(resource)] = true
		}
		return slices.DeleteFunc(slices.Clone(s.Resources), func(r *statetest.Resource) bool {
			return has[urnOf(r)] || r.URN.Name() == "default"
		})
	}
	deleted = only(r.before, r.after)
	slices.Reverse(deleted)
	return only(r.after, r.before), deleted
}

func (r refactor) json() []byte {
	var steps []object
	created, deleted := r.changes()
	for _, resource := range created {
		steps = append(steps, createStep(resource))
	}
	for _, resource := range deleted {
		steps = append(steps, deleteStep(resource))
	}
	return previewOf(steps...)
}

// diff returns the text of `pulumi preview --diff`.
func (r refactor) diff() []byte {
	text := []byte("Previewing update (dev):\n  pulumi:pulumi:Stack: (same)\n    [urn=" + urnOf(r.after.Root()) + "]\n")
	show := func(sign, op string, resource *statetest.Resource) {
		text = fmt.Appendf(text, "    %s %s: (%s)\n", sign, resource.Type, op)
		if resource.ID != "" {
			text = fmt.Appendf(text, "        [id=%s]\n", resource.ID)
		}
		text = fmt.Appendf(text, "        [urn=%s]\n", resource.URN)
		for _, key := range slices.Sorted(maps.Keys(resource.Inputs)) {
			if value, isText := resource.Inputs[key].(string); value == statetest.Unknown {
				text = fmt.Appendf(text, "        %s: [unknown]\n", key)
			} else if isText {
				text = fmt.Appendf(text, "        %s: %q\n", key, value)
			}
		}
	}
	created, deleted := r.changes()
	for _, resource := range created {
		show("+", "create", resource)
	}
	for _, resource := range deleted {
		show("-", "delete", resource)
	}
	return fmt.Appendf(text, "Resources:\n    + %d to create\n    - %d to delete\n", len(created), len(deleted))
}

// explain runs explain on a preview, with the state in a file of a new working directory.
func (r refactor) explain(t *testing.T, preview []byte, flags ...string) result {
	t.Chdir(t.TempDir())
	write(t, "state.json", r.before.Export())
	return pipe(t, preview, append([]string{"explain"}, flags...)...).exits(1)
}

// migrate returns the state after the migration that explain writes.
func (r refactor) migrate(t *testing.T, preview []byte, flags ...string) []byte {
	t.Helper()
	write(t, "m.yaml", r.explain(t, preview, append(flags, "--format", "migration")...).stdout)
	migrated := edited(t, r.before.Export(), "migrate", "m.yaml")
	pipe(t, migrated, "migrate", "m.yaml", "--check").exits(0)
	return migrated
}

// misplaced returns the keys of the objects that a state does not have under the URN that the new program gives them.
func (r refactor) misplaced(t *testing.T, export []byte) (keys []string) {
	t.Helper()
	urns := map[statetest.ID]string{}
	for _, resource := range resources(t, export) {
		urns[resource.ID] = string(resource.URN)
	}
	for _, key := range slices.Sorted(maps.Keys(r.old)) {
		if old, next := r.old[key], r.next[key]; old.Custom && next != nil && urns[old.ID] != urnOf(next) {
			keys = append(keys, key)
		}
	}
	return keys
}

// wantMigrated checks that each form of the preview gives a migration that moves every object, and so do the commands.
func (r refactor) wantMigrated(t *testing.T) {
	t.Helper()
	withState := []string{"--state", "state.json"}
	for _, preview := range [][]byte{r.json(), r.diff()} {
		for _, flags := range [][]string{nil, withState} {
			if keys := r.misplaced(t, r.migrate(t, preview, flags...)); keys != nil {
				t.Fatalf("with %q, %q are not moved by\n%s\nfrom\n%s", flags, keys, read(t, "m.yaml"), preview)
			}
		}
	}
	r.wantCommandsWork(t)
}

func (r refactor) wantCommandsWork(t *testing.T) {
	t.Helper()
	for _, format := range []string{"text", "json"} {
		report := r.explain(t, r.json(), "--state", "state.json", "--format", format)
		for _, line := range printedEdits(report, format) {
			run(t, strings.Fields(strings.ReplaceAll(line, "'", ""))[1:]...).exits(0)
		}
		if keys := r.misplaced(t, read(t, "state.json")); keys != nil {
			t.Fatalf("%q are not moved by %s", keys, report)
		}
	}
}

func printedEdits(r result, format string) []string {
	lines := strings.Split(r.stdout, "\n")
	if format == "json" {
		lines = nil
		for _, cause := range decode[struct{ Causes []struct{ Commands []string } }](r).Causes {
			lines = append(lines, cause.Commands...)
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		return !strings.HasPrefix(strings.TrimSpace(line), "stack-doctor edit ")
	})
}
