package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var sharedID = Check{
	ID: checkid.SharedID, Severity: Error,
	Summary: "two entries stand for one cloud object",
	Meaning: "It is an error where an entry that is marked for deletion has the object of a live one. " +
		"Two live owners are a warning, and so are two stacks that own one object, when they are scanned together. " +
		"An object is known across names, parents, aliases of its type and providers, " +
		"and an attachment by what it attaches. " +
		"Where the state does not show that two entries are in one account, region and cluster, nothing is reported.",
	Effect: "The next update deletes the live object, and the preview does not show it.",
	Advice: "Forget the entry that is marked for deletion with `stack-doctor fix`. Of two live owners, decide which keeps the object, and forget the other.",
	run:    reportSharedIDs,
}

var idMissing = Check{
	ID: checkid.IDMissing, Severity: Error,
	Summary: "a custom resource has no ID",
	Meaning: "The ID is how a provider finds its object. Import accepts a state without one.",
	Effect:  "Every preview and update stops with an error.",
	Advice: "Take the entry from an older state. Without one, put the object's ID into `outputs.id` with " +
		"`stack-doctor edit set`, and copy it from there with `stack-doctor fix --include-review`.",
	run: reportMissingIDs,
}

// findDoomed maps each delete copy that would take a live object with it to that object's entry.
func (e *evidence) findDoomed() map[*snapshot.Resource]*snapshot.Resource {
	deletes := func(o *identity.Object) bool { return o.Entry.Delete && !o.Entry.RetainOnDelete }
	if !slices.ContainsFunc(e.contested(), deletes) {
		return nil
	}
	// Where a provider is lost, doubt is enough: the repair of that could give both entries the same one.
	live := identity.NewIndex(identity.Same)
	anyLive, liveWithoutProvider := identity.NewIndex(identity.Unsure), identity.NewIndex(identity.Unsure)
	for _, o := range e.contested() {
		if o.Entry.Delete {
			continue
		}
		live.Add(o)
		anyLive.Add(o)
		if o.LacksProvider() {
			liveWithoutProvider.Add(o)
		}
	}
	doomed := map[*snapshot.Resource]*snapshot.Resource{}
	for _, o := range e.contested() {
		if !deletes(o) {
			continue
		}
		doubtful := liveWithoutProvider
		if o.LacksProvider() {
			doubtful = anyLive
		}
		if owner := cmp.Or(live.Find(o), doubtful.Find(o)); owner != nil {
			doomed[o.Entry] = owner.Entry
		}
	}
	return doomed
}

func reportSharedIDs(p *pass) {
	earlierOwner := map[*identity.Object]*identity.Object{}
	for _, pair := range identity.Shared(p.contested()) {
		earlierOwner[pair.Later] = pair.Earlier
	}
	for _, o := range p.contested() {
		if owner := p.doomed()[o.Entry]; owner != nil {
			p.reportDoomed(o.Entry, owner)
		}
		if owner := earlierOwner[o]; owner != nil {
			p.reportTwoOwners(o, owner)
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
	shared := "its ID " + p.quotedID(r)
	if r.ID != owner.ID {
		shared = "its object, under another ID,"
	}
	p.report(at(r, "id"), Finding{
		Cause:   "an entry that is marked for deletion has the ID of a live resource",
		Message: fmt.Sprintf("this entry is marked for deletion, but %s is that of the live %s", shared, owner.URN),
		Fix:     fix,
	})
}

// dispensable reports whether a live entry keeps a delete copy's URN in the state, and serves all that link to it.
func (p *pass) dispensable(r *snapshot.Resource) bool {
	live, dependents := p.Live(r.URN), p.Dependents(r.First())
	return live != nil && (len(dependents) == 0 || dependents[0].Resource.Index > live.Index && (p.Order().Right() || !p.needsOwnURN(live)))
}

func (p *pass) reportTwoOwners(later, earlier *identity.Object) {
	r, owner := later.Entry, earlier.Entry
	keepOwner, keepLater := owner.Parts.Name, r.Parts.Name
	if keepOwner == keepLater {
		keepOwner, keepLater = p.entryAtLine(owner), p.entryAtLine(r)
	}
	f := Finding{
		Severity: Warning,
		Cause:    "two live resources own one object",
		Message:  fmt.Sprintf("its ID %s is also that of %s", p.quotedID(r), owner.URN),
		Effect:   "Each undoes the other's changes, and deleting either deletes the object of both.",
		Advice:   "Decide which keeps the object. Remove the other from the program, and forget it before the next update.",
		Choices:  []Choice{p.forgetChoice("keep "+keepOwner, r), p.forgetChoice("keep "+keepLater, owner)},
	}
	switch {
	case later.IsRelation():
		f.Cause = "two live resources make the same attachment"
		f.Message = fmt.Sprintf("it attaches the same things as %s", owner.URN)
		f.Effect = "The cloud has only one attachment, so removing either resource detaches both."
	case r.ID != owner.ID:
		f.Message = fmt.Sprintf("its ARN is also that of %s", owner.URN)
	case r.Provider == owner.Provider:
		f.Message += ", under the same provider"
	default:
		f.Message += ", whose provider reaches the same object"
	}
	p.report(at(r, "id"), f)
}

func reportMissingIDs(p *pass) {
	for _, r := range p.Resources {
		if !r.Custom || r.ID != "" || r.Entry.Get("id").IsSet() && !r.Entry.Get("id").IsString() {
			continue
		}
		f := Finding{
			Message: "this custom resource has no ID",
			Choices: []Choice{{"take the entry from an older state", append(restoreChoice(r.URN).Args, "--overwrite")}},
		}
		if p.canForget(r) {
			f.Choices = append(f.Choices, p.forgetChoice("forget it, if its object is gone", r))
		}
		f.Advice = "Take the entry from an older state."
		if advice := p.recoverID(&f, r); advice != "" {
			f.Advice = advice + " Or take the entry from an older state."
		}
		p.report(at(r, "id"), f)
	}
}

// recoverID gives a finding the repair or the commands that put an entry's ID back, and returns the advice for them.
func (p *pass) recoverID(f *Finding, r *snapshot.Resource) string {
	const care = " With a wrong ID, a refresh drops the entry."
	if id, source := p.likelyID(r); id != "" {
		f.Fix = newFix(review, "take the ID from "+source, snapshot.SetText(r, property.Keys("id"), id))
		return "Check that this ID is the right one, and apply the repair." + care
	}
	if r.IsProvider() || r.HasCopies() {
		return ""
	}
	urn := string(r.URN)
	suggest.SetSteps(f,
		suggest.Doctor("edit", "set", "--urn", urn, "--path", "outputs.id", "--value", idPlaceholder, "--write"),
		suggest.Doctor("fix", "--include-review", "--only", p.check.ID, "--urn", urn, "--write"))
	return "Look up the object's ID in the cloud, and put it in with the two commands below." + care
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
