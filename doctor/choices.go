package doctor

import (
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// parentPlaceholder stands, in a printed command, for a parent that the user has to name.
const parentPlaceholder = "PARENT-URN"

func restoreChoice(urn snapshot.URN) Choice {
	args := []string{"restore", "--from", suggest.OlderState, "--urn", string(urn)}
	return Choice{"bring it back from an older state", args}
}

// editChoice applies an edit verb that takes --to to one resource.
func editChoice(purpose, verb string, r *snapshot.Resource, to string) Choice {
	return Choice{purpose, []string{"edit", verb, "--urn", string(r.URN), "--to", to}}
}

// forgetChoice forgets exactly this entry, whatever others share its URN or depend on it.
func (p *pass) forgetChoice(purpose string, r *snapshot.Resource) Choice {
	showsID := r.ID != "" && p.mask.ID(r) == r.ID
	return Choice{purpose, suggest.Forget(p.Snapshot, r, showsID).Args}
}

// canForget reports whether r can go alone. The resources of a provider cannot stay without it.
func (p *pass) canForget(r *snapshot.Resource) bool { return !r.IsProvider() || p.countUsers(r) == 0 }

// A keepChooser makes the choices that keep only one of the live entries of a URN.
type keepChooser struct {
	*pass
	live      int // the number of entries
	protected int // of those, the protected ones
	// usedSettings holds the settings of the entries that are providers with resources.
	usedSettings map[string]bool
}

func (p *pass) newKeepChooser(live []*snapshot.Resource) *keepChooser {
	k := &keepChooser{pass: p, live: len(live), usedSettings: map[string]bool{}}
	for _, r := range live {
		if r.Protect {
			k.protected++
		}
		if !p.canForget(r) {
			k.usedSettings[k.settings.Of(r)] = true
		}
	}
	return k
}

// choices returns the choice that keeps a, and the one that keeps b.
// A provider is not offered if that would hand it the resources of one with other settings.
func (k *keepChooser) choices(a, b *snapshot.Resource) []Choice {
	var choices []Choice
	if k.canServeAll(a) {
		choices = append(choices, k.keepOnly(a, b))
	}
	if k.canServeAll(b) {
		choices = append(choices, k.keepOnly(b, a))
	}
	return choices
}

func (k *keepChooser) canServeAll(r *snapshot.Resource) bool {
	return len(k.usedSettings) == 0 || len(k.usedSettings) == 1 && k.usedSettings[k.settings.Of(r)]
}

func (k *keepChooser) keepOnly(kept, other *snapshot.Resource) Choice {
	purpose := "keep " + k.mask.QuotedID(kept)
	if k.mask.QuotedID(kept) == k.mask.QuotedID(other) {
		purpose = "keep " + k.entryAtLine(kept)
	}
	if k.live == 2 && kept.ID != other.ID {
		return k.forgetChoice(purpose, other)
	}
	args := []string{"edit", "forget", "--urn", string(kept.URN), "--twins-of", identity.EntryDigest(kept)}
	if k.protected > 1 || k.protected == 1 && !kept.Protect {
		args = append(args, "--include-protected")
	}
	if len(k.usedSettings) > 0 {
		args = append(args, "--keep-dependents")
	}
	return Choice{purpose, args}
}
