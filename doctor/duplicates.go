package doctor

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var urnDuplicate = Check{
	ID: checkid.URNDuplicate, Severity: Error, Refused: true,
	Summary: "two live entries have the same URN",
	Meaning: "Each live entry needs a URN of its own. Only an entry that is marked for deletion may share its URN.",
	Effect:  refusedEffect,
	Advice: "If the entries are equivalent, `stack-doctor fix` drops one. " +
		"If they differ but have the same ID, add `--include-review`: that drops the older entry, " +
		"and the other takes over its `protect` and `retainOnDelete`. " +
		"If the IDs differ, there are two real objects. Decide which to keep, and forget the other.",
	run: reportDuplicates,
}

func reportDuplicates(p *pass) {
	objects := identity.NewReader(p.Snapshot)
	for _, r := range p.Resources {
		if r.First() != r || !r.HasCopies() {
			continue
		}
		var live []*snapshot.Resource
		for entry := range p.Entries(r.URN) {
			if !entry.Delete {
				live = append(live, entry)
			}
		}
		if len(live) > 1 {
			p.reportCopies(objects, live)
		}
	}
}

// reportCopies reports all but one of the live entries of a URN.
func (p *pass) reportCopies(objects *identity.Reader, live []*snapshot.Resource) {
	firstWith := map[[sha256.Size]byte]*snapshot.Resource{}
	var distinct []*snapshot.Resource
	for _, r := range live {
		digest := contentDigest(r)
		first := firstWith[digest]
		if first == nil {
			firstWith[digest] = r
			distinct = append(distinct, r)
			continue
		}
		p.report(at(r, "urn"), Finding{
			Cause:   "an entry is in the state twice",
			Message: "this entry is equivalent to the one at " + p.urnPosition(first),
			Fix:     newFix(safe, "drop the repeated entry", snapshot.Remove(r)),
		})
	}

	p.sortBestFirst(distinct)
	p.reportDistinctCopies(objects, live, distinct)
}

// sortBestFirst sorts the entries of a URN from new to old, and then swaps the newest that does not need the
// others to the front.
func (p *pass) sortBestFirst(entries []*snapshot.Resource) {
	if len(entries) == 1 {
		return
	}
	slices.SortStableFunc(entries, func(a, b *snapshot.Resource) int { return b.Modified().Compare(a.Modified()) })
	best := slices.IndexFunc(entries, func(r *snapshot.Resource) bool { return !p.needsOwnURN(r) })
	if best > 0 {
		entries[0], entries[best] = entries[best], entries[0]
	}
}

// reportDistinctCopies reports the entries that differ. Of those for one object, the first is the one to keep.
func (p *pass) reportDistinctCopies(objects *identity.Reader, live, distinct []*snapshot.Resource) {
	kept := identity.NewIndex(identity.Same)
	keep := p.newKeepChooser(live)
	for _, r := range distinct {
		o := objects.Object(r)
		if twin := kept.Find(o); twin != nil {
			p.reportTwin(r, twin.Entry)
			continue
		}
		kept.Add(o)
		if other := distinct[0]; r != other {
			p.report(at(r, "urn"), Finding{
				Cause:   "two different objects have the same URN",
				Message: p.contrast(r, other),
				Advice: "Decide which object the program should keep. " +
					"The one that you forget stays in the cloud, untracked.",
				Choices: keep.choices(other, r),
			})
		}
	}
}

// reportTwin reports r, which has the same URN and object as kept.
func (p *pass) reportTwin(r, kept *snapshot.Resource) {
	description := "drop this entry, and keep the newest one that does not depend on its own URN"
	edits := []snapshot.Edit{snapshot.Remove(r), snapshot.Sort()}
	safeguards := snapshot.MissingSafeguards(kept, r)
	for _, flag := range safeguards {
		edits = append(edits, snapshot.Set(kept, property.Keys(flag), "true"))
	}
	if len(safeguards) > 0 {
		description += "; it takes over this entry's " + strings.Join(safeguards, " and ")
	}
	shared := "has the same ID"
	if r.ID != kept.ID {
		shared = "describes the same object"
	}
	p.report(at(r, "urn"), Finding{
		Cause:   "two different entries describe the same object",
		Message: fmt.Sprintf("%s %s, but its other fields differ", p.entryAtLine(kept), shared),
		Advice:  "Compare the two entries. After the repair, a refresh brings the remaining entry up to date.",
		Fix:     newFix(review, description, edits...),
	})
}

// contentDigest digests an entry without its layout, its bookkeeping and its empty fields.
func contentDigest(r *snapshot.Resource) [sha256.Size]byte {
	var fields []string
	for name, value := range r.Entry.Members() {
		if !snapshot.Bookkeeping(name) && !value.IsEmpty() {
			fields = append(fields, name+"="+value.Canonical())
		}
	}
	slices.Sort(fields)
	return sha256.Sum256([]byte(strings.Join(fields, "\n")))
}
