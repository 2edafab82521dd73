package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func (t *tracer) traceDelete(step *preview.Step) {
	if hidden(step) {
		return
	}
	old := t.stored(step)
	parent := t.Step(old.Parent)
	if parent != nil && parent.Action != preview.Delete {
		parent = nil
	}
	if successor := t.renames[step]; successor != nil {
		was, is := step.URN.Parts(), successor.URN.Parts()
		moved := parent != nil && t.renames[parent] != nil && t.renames[parent].URN == successor.New.Parent
		if moved {
			t.follows(step, parent)
		}
		// Children inherit their parent's alias.
		if !moved || was.Name != is.Name || was.Type != is.Type {
			t.renamedCause(step, successor, moved)
		}
		return
	}
	found := parent != nil
	if found {
		t.follows(step, parent)
	}
	for _, other := range t.linked(step, snapshot.DeletedWithLink)[""] {
		if other.Destructive() {
			t.follows(step, other)
			found = true
		}
	}
	if found {
		return
	}
	cause := Cause{Kind: "removed", Verdict: Real, Message: "the program no longer has it", Advice: "If that is not meant, put it back in the program."}
	if old.RetainOnDelete {
		cause.Message += "; retainOnDelete keeps its object in the cloud"
	}
	t.removals = append(t.removals, t.addCause(step, cause))
}

// adviseRemovals says how to keep the objects of a resource that is removed, and of its descendants.
func (t *tracer) adviseRemovals() {
	losesObject := func(urn snapshot.URN) bool {
		step := t.Step(urn)
		return step.Action == preview.Delete && t.renames[step] == nil && step.Old.IsManaged() && !t.stored(step).RetainOnDelete
	}
	for _, cause := range t.removals {
		retain := func(selector string) {
			command := suggest.Doctor("edit", "retain", selector, string(cause.URN), "--write")
			cause.Commands = append(cause.Commands, command)
		}
		below := func(a Affected) bool {
			return strings.HasPrefix(a.URN.Parts().Ancestry+"$", cause.URN.ChildAncestry()+"$") && losesObject(a.URN)
		}
		if losesObject(cause.URN) {
			retain("--urn")
		}
		switch {
		case slices.ContainsFunc(cause.Affected, below):
			retain("--under")
			cause.Advice += " To keep the objects but stop managing them, retain them first."
		case cause.Commands != nil:
			cause.Advice += " To keep the object but stop managing it, retain it first."
		}
	}
}

// pairRenames matches deletes with creates that are the same resource, where no other could be meant.
func pairRenames(p *preview.Preview) map[*preview.Step]*preview.Step {
	pairs := map[*preview.Step]*preview.Step{}
	var candidates []*preview.Step
	has := map[preview.Action]bool{}
	for _, step := range p.Steps {
		if (step.Action == preview.Delete || step.Action == preview.Create) && !hidden(step) {
			candidates, has[step.Action] = append(candidates, step), true
		}
	}
	if !has[preview.Delete] || !has[preview.Create] {
		return pairs
	}
	inputs := map[*preview.Step]string{}
	for _, step := range candidates {
		inputs[step] = programInputs(step.Resource())
	}
	for _, same := range []func(snapshot.URNParts) string{
		func(u snapshot.URNParts) string { return u.Type + "\x00" + u.Name },
		func(u snapshot.URNParts) string { return u.Type },
		func(u snapshot.URNParts) string { return snapshot.PackageOf(u.Type) + "\x00" + u.Name },
	} {
		groups := map[string][]*preview.Step{}
		for _, step := range candidates {
			if pairs[step] == nil {
				key := same(step.URN.Parts()) + "\x00" + inputs[step]
				groups[key] = append(groups[key], step)
			}
		}
		for _, group := range groups {
			if len(group) == 2 && group[0].Action != group[1].Action && group[0].Resource().Custom == group[1].Resource().Custom &&
				(kindred(group[0].Resource().Type, group[1].Resource().Type) || inputs[group[0]] != "") {
				pairs[group[0]], pairs[group[1]] = group[1], group[0]
			}
		}
	}
	return pairs
}

// kindred reports whether two types look like versions of one, as Bucket and BucketV2 do.
func kindred(a, b string) bool {
	a, b = autoname.LastSegment(a), autoname.LastSegment(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// programInputs returns a text for the inputs that the program chose, which leaves out generated names.
func programInputs(r *snapshot.Resource) string {
	var out strings.Builder
	defaults := r.Inputs.Get(snapshot.Defaults).Texts()
	for key, value := range r.Inputs.Members() {
		generated := autoname.IsNameKey(key) && autoname.Generated(r.URN.Name(), value.Text(), catalog.Hex) && !r.Entry.Get("propertyDependencies", key).Exists()
		switch {
		case strings.HasPrefix(key, "__"), slices.Contains(defaults, key), generated:
		case key == "metadata" && autoname.IsAnnotated(value):
			for name, part := range value.Members() {
				if name != "name" {
					out.WriteString("metadata." + name + "=" + part.Canonical() + "\x00")
				}
			}
		default:
			out.WriteString(key + "=" + value.Canonical() + "\x00")
		}
	}
	return out.String()
}

// tracePendingDeletes adds the deletions that are left over from earlier updates.
func (t *tracer) tracePendingDeletes() {
	var copies []*snapshot.Resource
	if t.state != nil {
		copies = slices.DeleteFunc(slices.Clone(t.state.Resources), func(r *snapshot.Resource) bool { return !r.Delete })
	} else {
		for _, step := range t.Leftovers {
			copies = append(copies, step.Old)
		}
	}
	byURN := map[snapshot.URN][]*snapshot.Resource{}
	var urns []snapshot.URN
	for _, r := range copies {
		if r.IsManaged() && !r.RetainOnDelete && !r.PendingReplacement {
			if byURN[r.URN] == nil {
				urns = append(urns, r.URN)
			}
			byURN[r.URN] = append(byURN[r.URN], r)
		}
	}
	for _, urn := range urns {
		t.causes = append(t.causes, t.pendingDeleteCause(urn, byURN[urn]))
	}
}

func (t *tracer) pendingDeleteCause(urn snapshot.URN, copies []*snapshot.Resource) *Cause {
	ids := make([]string, len(copies))
	for i, r := range copies {
		ids[i] = t.mask.ID(r)
	}
	cause := &Cause{
		Kind: "pending-delete", URN: urn, Action: preview.Delete, Verdict: Real,
		Message: fmt.Sprintf("the next update deletes %s left from an earlier replacement, "+
			"which a preview does not show: %s", words.Count(len(ids), "old object"), words.Some(ids, 5)),
		Advice:   "If they must stay, forget them. That abandons them in the cloud.",
		Commands: []suggest.Command{t.forgetCopies(urn, copies).With("--write")},
	}
	if t.findings()[[2]string{checkid.SharedID, string(urn)}].Severity == doctor.Error {
		cause.Verdict, cause.Advice = Damage, "One of them is the live object. Forget that entry before any update."
		cause.Commands = []suggest.Command{suggest.Doctor("fix", "--include-review", "--only", checkid.SharedID, "--write")}
	}
	return cause
}

// forgetCopies returns the command that scan has for a single delete copy, and otherwise one for all of a URN.
func (t *tracer) forgetCopies(urn snapshot.URN, copies []*snapshot.Resource) suggest.Command {
	if choices := t.findings()[[2]string{checkid.PendingDelete, string(urn)}].Choices; len(copies) == 1 && len(choices) == 1 {
		return suggest.Doctor(choices[0].Args...)
	}
	forget := suggest.Doctor("edit", "forget", "--urn", string(urn), "--pending-delete")
	isProtected := func(r *snapshot.Resource) bool { return r.Delete && r.Protect }
	if t.state != nil { // the selection also has the copies that delete nothing
		copies = slices.Collect(t.state.Entries(urn))
	}
	if slices.ContainsFunc(copies, isProtected) {
		forget = forget.With("--include-protected")
	}
	if t.state != nil && t.state.Live(urn) == nil && len(t.state.Dependents(copies[0])) > 0 {
		forget = forget.With("--keep-dependents")
	}
	return forget
}
