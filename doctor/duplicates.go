package doctor

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var urnDuplicate = Check{
	ID: checkid.URNDuplicate, Severity: Error, Refused: true,
	Summary: "two live entries have the same URN",
	Meaning: "Only entries that are marked for deletion may share a URN with another.",
	Effect:  refusedEffect,
	Advice: "`stack-doctor fix` drops an entry that means the same as another, " +
		"and with `--include-review` the older of two with one ID, " +
		"whose `protect` and `retainOnDelete` pass to the other. " +
		"Different IDs are two real objects: decide which to keep, and forget the other.",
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
		meaning := meaningOf(r)
		first := firstWith[meaning]
		if first == nil {
			firstWith[meaning], distinct = r, append(distinct, r)
			continue
		}
		p.report(at(r, "urn"), Finding{
			Cause:   "an entry is in the state twice",
			Message: fmt.Sprintf("this entry means the same as the one at line %d", p.urnLine(first)),
			Fix:     newFix(safe, "drop the repeated entry", snapshot.Remove(r)),
		})
	}

	slices.SortStableFunc(distinct, func(a, b *snapshot.Resource) int { return modified(b).Compare(modified(a)) })
	if standalone := slices.IndexFunc(distinct, func(r *snapshot.Resource) bool { return len(distinct) == 1 || !p.needsOwnURN(r) }); standalone > 0 {
		distinct[0], distinct[standalone] = distinct[standalone], distinct[0]
	}
	p.reportDistinctCopies(objects, live, distinct)
}

// reportDistinctCopies reports the entries that differ. Of those for one object, the first is the one to keep.
func (p *pass) reportDistinctCopies(objects *identity.Reader, live, distinct []*snapshot.Resource) {
	kept, keepChoices := identity.NewIndex(identity.Same), p.keepChoices(live)
	for _, r := range distinct {
		o := objects.Object(r)
		if twin := kept.Find(o); twin != nil {
			p.reportTwin(r, twin.Entry)
			continue
		}
		kept.Add(o)
		if other := distinct[0]; r != other {
			p.report(at(r, "urn"), Finding{
				Cause: "one URN stands for two different objects",
				Message: fmt.Sprintf("this entry has the ID %s, and the one at line %d has %s%s",
					p.quotedID(r), p.urnLine(other), p.quotedID(other), elsewhereNote(r, other)),
				Advice:  "Decide which object the program should keep. The one that you forget stays in the cloud, untracked.",
				Choices: keepChoices(other, r),
			})
		}
	}
}

// reportTwin reports an entry whose object another one with its URN describes too.
func (p *pass) reportTwin(r, kept *snapshot.Resource) {
	description := "drop this entry, and keep the other: the newest that can stand alone"
	edits := []snapshot.Edit{snapshot.Remove(r), snapshot.Sort()}
	safeguards := snapshot.MissingSafeguards(kept, r)
	for _, flag := range safeguards {
		edits = append(edits, snapshot.Set(kept, property.Keys(flag), "true"))
	}
	if len(safeguards) > 0 {
		description += ", with this one's " + strings.Join(safeguards, " and ")
	}
	shared := "has the same ID"
	if r.ID != kept.ID {
		shared = "stands for the same object"
	}
	p.report(at(r, "urn"), Finding{
		Cause:   "two entries that differ describe one object",
		Message: fmt.Sprintf("%s %s but differs", p.entryAtLine(kept), shared),
		Advice:  "Compare the two entries. A refresh afterwards brings the one that stays up to date.",
		Fix:     newFix(review, description, edits...),
	})
}

func elsewhereNote(a, b *snapshot.Resource) string {
	if a.ID == b.ID {
		return ", but under another provider or in another place"
	}
	return ""
}

// meaningOf digests an entry without its layout, its bookkeeping and its empty fields.
func meaningOf(r *snapshot.Resource) [sha256.Size]byte {
	var fields []string
	for name, value := range r.Entry.Members() {
		if !snapshot.Bookkeeping(name) && !value.IsEmpty() {
			fields = append(fields, name+"="+value.Canonical())
		}
	}
	slices.Sort(fields)
	return sha256.Sum256([]byte(strings.Join(fields, "\n")))
}

func modified(r *snapshot.Resource) time.Time {
	when, _ := time.Parse(time.RFC3339, r.Entry.Get("modified").Text())
	return when
}
