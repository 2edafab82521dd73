package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var sharedID = Check{
	ID: checkid.SharedID, Severity: Error,
	Summary: "two entries describe the same cloud object",
	Meaning: "This is an error if an entry that is marked for deletion describes the same object as a live " +
		"entry. It is a warning if two live entries own one object, or if two stacks that are scanned together " +
		"do. An object is recognised even under different names, parents, providers and aliases of its type. " +
		"An attachment is recognised by what it attaches. " +
		"Nothing is reported unless the state shows that both entries are in the same account, region and cluster.",
	Effect: "The next update deletes the live object, and the preview does not show it.",
	Advice: "Forget the entry that is marked for deletion with `stack-doctor fix`. " +
		"If both entries are live, decide which one keeps the object, and forget the other.",
	run: reportSharedIDs,
}

// findLiveOwners maps each delete copy whose deletion would delete a live object to that object's entry.
func (s *scan) findLiveOwners() map[*snapshot.Resource]*snapshot.Resource {
	deletes := func(o *identity.Object) bool { return o.Entry.Delete && !o.Entry.RetainOnDelete }
	if !slices.ContainsFunc(s.contested(), deletes) {
		return nil
	}
	// Where a provider is lost, a possible match is enough: its repair could give both entries the same provider.
	live := identity.NewIndex(identity.Same)
	anyLive, liveWithoutProvider := identity.NewIndex(identity.Unsure), identity.NewIndex(identity.Unsure)
	for _, o := range s.contested() {
		if o.Entry.Delete {
			continue
		}
		live.Add(o)
		anyLive.Add(o)
		if o.LacksProvider() {
			liveWithoutProvider.Add(o)
		}
	}
	owners := map[*snapshot.Resource]*snapshot.Resource{}
	for _, o := range s.contested() {
		if !deletes(o) {
			continue
		}
		doubtful := liveWithoutProvider
		if o.LacksProvider() {
			doubtful = anyLive
		}
		if owner := cmp.Or(live.Find(o), doubtful.Find(o)); owner != nil {
			owners[o.Entry] = owner.Entry
		}
	}
	return owners
}

func reportSharedIDs(p *pass) {
	earlierOwner := map[*identity.Object]*identity.Object{}
	for _, pair := range identity.Shared(p.contested()) {
		earlierOwner[pair.Later] = pair.Earlier
	}
	for _, o := range p.contested() {
		if owner := p.liveOwners()[o.Entry]; owner != nil {
			p.reportDeleteOfLiveObject(o.Entry, owner)
		}
		if owner := earlierOwner[o]; owner != nil {
			p.reportTwoOwners(o, owner)
		}
	}
}

func (p *pass) reportDeleteOfLiveObject(r, owner *snapshot.Resource) {
	// Under another provider, equal settings suggest one object but do not prove it.
	certain := owner.Provider == r.Provider
	const (
		forget = "forget the entry that is marked for deletion; the live one keeps the object"
		retain = "set retainOnDelete on the entry that is marked for deletion, " +
			"so that the next update only forgets it"
	)
	var fix *Fix
	switch {
	case p.canDropDeleteCopy(r):
		fix = newFix(certain, forget, snapshot.Remove(r))
	case p.Version >= snapshot.FieldSince("retainOnDelete"):
		fix = newFix(certain, retain, snapshot.Set(r, property.Keys("retainOnDelete"), "true"))
	}
	shared := "its ID " + p.mask.QuotedID(r)
	if r.ID != owner.ID {
		shared = "its object, under a different ID,"
	}
	p.report(at(r, "id"), Finding{
		Cause: "an entry that is marked for deletion has the ID of a live resource",
		Message: fmt.Sprintf("this entry is marked for deletion, but %s belongs to the live "+
			"resource %s", shared, owner.URN),
		Fix: fix,
	})
}

// canDropDeleteCopy reports whether a live entry has the URN of r, and can serve all that link to that URN.
func (p *pass) canDropDeleteCopy(r *snapshot.Resource) bool {
	live := p.Live(r.URN)
	if live == nil {
		return false
	}
	dependents := p.Dependents(r.First())
	if len(dependents) == 0 {
		return true
	}
	precedesDependents := live.Index < dependents[0].Resource.Index
	return precedesDependents && (p.Order().Right() || !p.needsOwnURN(live))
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
		Message:  fmt.Sprintf("it has the same ID, %s, as %s", p.mask.QuotedID(r), owner.URN),
		Effect:   "Each resource undoes the other's changes. Deleting either one deletes the object that both use.",
		Advice: "Decide which resource keeps the object. " +
			"Remove the other from the program, and forget it before the next update.",
		Choices: []Choice{p.forgetChoice("keep "+keepOwner, r), p.forgetChoice("keep "+keepLater, owner)},
	}
	switch {
	case later.IsRelation():
		f.Cause = "two live resources make the same attachment"
		f.Message = fmt.Sprintf("it attaches the same things as %s", owner.URN)
		f.Effect = "The cloud has only one attachment, so removing either resource detaches both."
	case r.ID != owner.ID:
		f.Message = fmt.Sprintf("it has the same ARN as %s", owner.URN)
	case r.Provider == owner.Provider:
		f.Message += ", under the same provider"
	default:
		f.Message += ", whose provider reaches the same object"
	}
	p.report(at(r, "id"), f)
}
