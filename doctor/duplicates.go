package doctor

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/identity"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

var urnDuplicate = Check{
	ID: "urn-duplicate", Severity: Error, Refused: true,
	Summary: "two live entries have the same URN",
	Meaning: "Only entries that are marked for deletion may share a URN with another.",
	Effect:  refusedEffect,
	Advice: "`stack-doctor fix` drops an entry that means the same as another, and with `--include-review` the older of two with one ID. " +
		"Different IDs are two real objects: decide which to keep, and forget the other.",
	run: reportDuplicates,
}

func reportDuplicates(p *pass) {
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
			p.reportCopies(live)
		}
	}
}

// reportCopies reports all but one of the live entries of a URN.
func (p *pass) reportCopies(live []*snapshot.Resource) {
	line := func(r *snapshot.Resource) int { return p.Line(r.Entry.Offset) }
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
			Message: fmt.Sprintf("this entry means the same as the one at line %d", line(first)),
			Fix:     newFix(safe, "drop the repeated entry", snapshot.Remove(r)),
		})
	}

	slices.SortStableFunc(distinct, func(a, b *snapshot.Resource) int { return modified(b).Compare(modified(a)) })
	if standalone := slices.IndexFunc(distinct, func(r *snapshot.Resource) bool { return len(distinct) == 1 || !p.needsOwnURN(r) }); standalone > 0 {
		distinct[0], distinct[standalone] = distinct[standalone], distinct[0]
	}
	newestOf := map[string]*snapshot.Resource{}
	for _, r := range distinct {
		object := r.ID + "\x00" + p.reach(r)
		kept := newestOf[object]
		if kept == nil {
			newestOf[object] = r
		}
		switch other := distinct[0]; {
		case kept != nil && !identity.Apart(kept, r):
			p.report(at(r, "urn"), Finding{
				Cause:   "two entries that differ describe one object",
				Message: fmt.Sprintf("the entry at line %d has the same ID but differs", line(kept)),
				Advice:  "Compare the two entries. A refresh afterwards brings the one that stays up to date.",
				Fix:     newFix(review, "drop this entry, and keep the other: the newest that can stand alone", snapshot.Remove(r), snapshot.Sort()),
			})
		case r != other:
			p.report(at(r, "urn"), Finding{
				Cause: "one URN stands for two different objects",
				Message: fmt.Sprintf("this entry has the ID %s, and the one at line %d has %s%s",
					p.quotedID(r), line(other), p.quotedID(other), elsewhereNote(r, other)),
				Advice:  "Decide which object the program should keep. The one that you forget stays in the cloud, untracked.",
				Choices: p.keepChoices(r, other),
			})
		}
	}
}

func elsewhereNote(a, b *snapshot.Resource) string {
	if a.ID == b.ID {
		return ", but under another provider or in another place"
	}
	return ""
}

func (p *pass) keepChoices(a, b *snapshot.Resource) []Choice {
	keep := func(kept, forgotten *snapshot.Resource) Choice {
		choice := p.forgetChoice("keep "+p.quotedID(kept), forgotten)
		if a.ID == b.ID && forgotten.Provider != kept.Provider {
			choice.Args = append(choice.Args, "--provider", forgotten.Provider)
		}
		return choice
	}
	return []Choice{keep(b, a), keep(a, b)}
}

// reach is equal for resources whose providers reach the same account or cluster.
func (e *evidence) reach(r *snapshot.Resource) string {
	if provider := e.Provider(r.Provider); provider != nil {
		return identity.Settings(provider)
	}
	return r.Provider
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
