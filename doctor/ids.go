package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/identity"
	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

var sharedID = Check{
	ID: "shared-id", Severity: Error,
	Summary: "two entries stand for one cloud object",
	Meaning: "It is an error where an entry that is marked for deletion has the ID of a live one. " +
		"Two live owners under one provider are a warning, and so are two stacks that own one object, when they are scanned together.",
	Effect: "The next update deletes the live object, and the preview does not show it.",
	Advice: "Forget the entry that is marked for deletion with `stack-doctor fix`. Of two live owners, decide which keeps the object, and forget the other.",
	run:    reportSharedIDs,
}

var idMissing = Check{
	ID: "id-missing", Severity: Error,
	Summary: "a custom resource has no ID",
	Meaning: "The ID is how a provider finds its object. Import accepts a state without one.",
	Effect:  "Every preview and update stops with an error.",
	Advice:  "Restore the entry from an older state, or forget it and `pulumi import` the object again.",
	run:     reportMissingIDs,
}

// findDoomed maps each delete copy that would take a live object with it to that object's entry.
func (e *evidence) findDoomed() map[*snapshot.Resource]*snapshot.Resource {
	type object struct{ typ, id string }
	deletes := func(r *snapshot.Resource) bool { return r.Delete && !r.RetainOnDelete && identity.Owns(r) }
	live := map[object][]*snapshot.Resource{}
	for _, r := range e.Resources {
		if deletes(r) {
			live[object{r.Type, r.ID}] = nil
		}
	}
	doomed := map[*snapshot.Resource]*snapshot.Resource{}
	if len(live) == 0 {
		return doomed
	}
	for _, r := range e.Resources {
		if others, wanted := live[object{r.Type, r.ID}]; wanted && !r.Delete && identity.Owns(r) {
			live[object{r.Type, r.ID}] = append(others, r)
		}
	}
	for _, r := range e.Resources {
		if !deletes(r) {
			continue
		}
		for _, owner := range live[object{r.Type, r.ID}] {
			if (owner.Provider == r.Provider || e.reach(owner) == e.reach(r) || e.reachUnknown(owner, r)) && !identity.Apart(owner, r) {
				doomed[r] = owner
				break
			}
		}
	}
	return doomed
}

// reachUnknown reports whether one of two providers is lost, so that repointing could make them the same.
func (e *evidence) reachUnknown(a, b *snapshot.Resource) bool {
	return a.Provider != "" && b.Provider != "" && (e.Provider(a.Provider) == nil || e.Provider(b.Provider) == nil)
}

func reportSharedIDs(p *pass) {
	// Most IDs are unique, so only those that are not get a closer look.
	uses := make(map[string]int, len(p.Resources))
	for _, r := range p.Resources {
		uses[r.ID]++
	}
	type object struct{ typ, id, provider string }
	first := map[object]*snapshot.Resource{}
	type scoped struct {
		object
		scope string
	}
	owners := map[scoped]*snapshot.Resource{}
	for _, r := range p.Resources {
		if owner := p.doomed()[r]; owner != nil {
			p.reportDoomed(r, owner)
		}
		if uses[r.ID] < 2 || r.Delete || !identity.Owns(r) {
			continue
		}
		key := object{r.Type, r.ID, r.Provider}
		earlier := first[key]
		if earlier == nil {
			first[key] = r
			continue
		}
		owners[scoped{key, identity.Scope(earlier)}] = earlier
		if owner := owners[scoped{key, identity.Scope(r)}]; owner == nil {
			owners[scoped{key, identity.Scope(r)}] = r
		} else if owner.URN != r.URN {
			p.reportTwoOwners(r, owner)
		}
	}
}

func (p *pass) reportDoomed(r, owner *snapshot.Resource) {
	// Under another provider, equal settings suggest one object but do not prove it.
	certain := owner.Provider == r.Provider
	var fix *Fix
	switch {
	case p.dispensable(r):
		fix = newFix(certain, "forget the entry that is marked for deletion; the live one keeps the object", snapshot.Remove(r))
	case p.Version >= snapshot.FieldSince("retainOnDelete"):
		fix = newFix(certain, "set retainOnDelete on the entry that is marked for deletion, so that the next update only forgets it",
			snapshot.Set(r, property.Keys("retainOnDelete"), "true"))
	}
	p.report(at(r, "id"), Finding{
		Cause:   "an entry that is marked for deletion has the ID of a live resource",
		Message: fmt.Sprintf("this entry is marked for deletion, but its ID %s is that of the live %s", p.quotedID(r), owner.URN),
		Fix:     fix,
	})
}

// dispensable reports whether a live entry keeps a delete copy's URN in the state, and serves all that link to it.
func (p *pass) dispensable(r *snapshot.Resource) bool {
	live, dependents := p.Live(r.URN), p.Dependents(r.First())
	return live != nil && (len(dependents) == 0 || dependents[0].Resource.Index > live.Index && (p.Order().Right() || !p.needsOwnURN(live)))
}

func (p *pass) reportTwoOwners(r, owner *snapshot.Resource) {
	p.report(at(r, "id"), Finding{
		Severity: Warning,
		Cause:    "two live resources own one object",
		Message:  fmt.Sprintf("its ID %s is also that of %s, under the same provider", p.quotedID(r), owner.URN),
		Effect:   "Each undoes the other's changes, and deleting either deletes the object of both.",
		Advice:   "Decide which keeps the object. Remove the other from the program, and forget it before the next update.",
		Choices:  []Choice{p.forgetChoice("keep "+owner.Parts.Name, r), p.forgetChoice("keep "+r.Parts.Name, owner)},
	})
}

func reportMissingIDs(p *pass) {
	for _, r := range p.Resources {
		if !r.Custom || r.ID != "" || r.Entry.Get("id").IsSet() && !r.Entry.Get("id").IsString() {
			continue
		}
		f := Finding{
			Message: "this custom resource has no ID",
			Choices: []Choice{
				{"take the entry from an older state", append(restoreChoice(r.URN).Args, "--overwrite")},
				p.forgetChoice("forget it", r),
			},
		}
		if id, source := p.likelyID(r); id != "" {
			f.Fix = newFix(review, "take the ID from "+source, snapshot.SetText(r, property.Keys("id"), id))
		}
		p.report(at(r, "id"), f)
	}
}

func (p *pass) likelyID(r *snapshot.Resource) (id, source string) {
	if !r.IsProvider() {
		if output := r.Outputs.Get("id"); !output.IsUnknown() {
			return output.Text(), "outputs.id"
		}
		return "", ""
	}
	if p.users(r) > 0 { // they name it without an ID, and would lose it
		return "", ""
	}
	for _, user := range p.Resources {
		if urn, named, _ := snapshot.SplitReference(user.Provider); urn == r.URN && p.Provider(user.Provider) == nil {
			if id != "" && id != named {
				return "", ""
			}
			id = named
		}
	}
	return id, "the resources that name this provider"
}
