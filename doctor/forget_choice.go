package doctor

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// forgetChoice forgets exactly this entry, whatever others share its URN or depend on it.
func (p *pass) forgetChoice(purpose string, r *snapshot.Resource) Choice {
	args := []string{"edit", "forget", "--urn", string(r.URN)}
	if r.Delete {
		args = append(args, "--pending-delete")
	}
	showsID := r.ID != "" && p.mask.ID(r) == r.ID
	if showsID {
		args = append(args, "--id", r.ID)
	}
	alsoSelected := func(other *snapshot.Resource) bool {
		return (other.Delete || !r.Delete) && (other.ID == r.ID || !showsID)
	}
	if copies, complete := p.fewCopies(r); !complete || slices.ContainsFunc(copies, alsoSelected) {
		args = append(args, "--entry", identity.EntryDigest(r))
	}
	if r.Protect {
		args = append(args, "--include-protected")
	}
	if p.isNeeded(r) {
		args = append(args, "--keep-dependents")
	}
	return Choice{purpose, args}
}

// fewCopies returns the other entries with the URN of r. It stops early, as thousands may each ask for the others.
func (p *pass) fewCopies(r *snapshot.Resource) (copies []*snapshot.Resource, complete bool) {
	const most = 16
	for other := range p.Entries(r.URN) {
		if len(copies) == most {
			return copies, false
		}
		if other != r {
			copies = append(copies, other)
		}
	}
	return copies, true
}

// isNeeded reports whether a link would lead nowhere without r.
func (p *pass) isNeeded(r *snapshot.Resource) bool {
	if r.IsProvider() && p.users(r) > 0 {
		return true
	}
	copies, _ := p.fewCopies(r)
	standsIn := func(other *snapshot.Resource) bool { return r.Delete || !other.Delete }
	return len(p.Dependents(r.First())) > 0 && !slices.ContainsFunc(copies, standsIn)
}

// canForget reports whether r can go alone. The resources of a provider cannot stay without it.
func (p *pass) canForget(r *snapshot.Resource) bool { return !r.IsProvider() || p.users(r) == 0 }

// keepChoices returns a function that gives, for each of two live entries of a URN, the choice that keeps only it.
// A provider is not offered if that would hand it the resources of one with other settings.
func (p *pass) keepChoices(live []*snapshot.Resource) func(a, b *snapshot.Resource) []Choice {
	protected, used, usedSettings := 0, 0, map[string]bool{}
	for _, r := range live {
		if r.Protect {
			protected++
		}
		if !p.canForget(r) {
			used++
			usedSettings[identity.Settings(r)] = true
		}
	}
	servesAll := func(r *snapshot.Resource) bool {
		return used == 0 || len(usedSettings) == 1 && usedSettings[identity.Settings(r)]
	}
	keepOnly := func(kept, other *snapshot.Resource) Choice {
		purpose := "keep " + p.quotedID(kept)
		if p.quotedID(kept) == p.quotedID(other) {
			purpose = "keep " + p.entryAtLine(kept)
		}
		if len(live) == 2 && kept.ID != other.ID {
			return p.forgetChoice(purpose, other)
		}
		args := []string{"edit", "forget", "--urn", string(kept.URN), "--twins-of", identity.EntryDigest(kept)}
		if protected > 1 || protected == 1 && !kept.Protect {
			args = append(args, "--include-protected")
		}
		if used > 0 {
			args = append(args, "--keep-dependents")
		}
		return Choice{purpose, args}
	}
	return func(a, b *snapshot.Resource) []Choice {
		var choices []Choice
		if servesAll(a) {
			choices = append(choices, keepOnly(a, b))
		}
		if servesAll(b) {
			choices = append(choices, keepOnly(b, a))
		}
		return choices
	}
}

func (p *pass) entryAtLine(r *snapshot.Resource) string {
	return fmt.Sprintf("the entry at line %d", p.urnLine(r))
}

// urnLine returns the line at which a finding on the entry's URN is reported.
func (p *pass) urnLine(r *snapshot.Resource) int {
	return p.Line(max(r.Entry.Offset, r.Entry.Get("urn").Offset))
}
