package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// checkStates refuses two states that do not belong together, and options that do not fit them.
func (g *graft) checkStates() error {
	from, s := g.From, g.State
	bothHaveResources := len(s.Resources) > 0 && len(from.Resources) > 0
	switch {
	case !s.Deployment.Exists():
		return errors.New("the stack has no deployment to restore into; " +
			"convert the older state with `fix --no-repairs -o`, and import that")
	case bothHaveResources && (from.Stack != s.Stack || from.Project != s.Project):
		return fmt.Errorf("the older state is of the stack %q in the project %q, but this one is of %q in %q; "+
			"if you mean to copy between them, use `edit restack` on the older state first",
			from.Stack, from.Project, s.Stack, s.Project)
	case min(from.Version, 3) > s.Version: // formats from 3 on have the same entries
		return fmt.Errorf("this state has format %d, which cannot hold the older state's entries of format %d",
			s.Version, from.Version)
	case g.Overwrite && g.Selector.Empty():
		return errors.New("--overwrite needs a selector; --all selects every resource")
	}
	return g.Selector.Unmatched(from)
}

// haveSameKey reports whether the ciphertexts of one state can be read in the other.
func haveSameKey(a, b *snapshot.Snapshot) bool {
	return property.Equal(a.Section(snapshot.KeySection), b.Section(snapshot.KeySection))
}

// checkSecrets refuses chosen entries whose secrets would be unreadable or lost.
func (g *graft) checkSecrets() error {
	taken := g.entries()
	if holdsCiphertext(taken) && !haveSameKey(g.From, g.State) {
		return errors.New("the resources hold secrets that are encrypted under a different key than this state's. " +
			"Restore from an export that was made with --show-secrets")
	}
	holdsSecret := func(r *snapshot.Resource) bool { return r.Entry.HoldsSecret() }
	if slices.ContainsFunc(taken, holdsSecret) && g.From.AllSecretsNull() {
		return errors.New("every secret in the older state is null, " +
			"so restoring from it would destroy the secrets of these resources")
	}
	return nil
}

// checkEntries refuses a chosen entry that would abandon an object, give one a second owner, or not load.
func (g *graft) checkEntries() error {
	older, current := identity.NewReader(g.From), identity.NewReader(g.State)
	for _, r := range g.entries() {
		var err error
		if replaced := g.overwritten(r); replaced != nil && replaced.IsManaged() && replaced.ID != "" {
			err = checkNotAbandoned(older.Object(r), current.Object(replaced))
		} else {
			err = g.checkUnclaimed(r)
		}
		if err != nil {
			return err
		}
		if r.Extension != "" && !g.State.Section("extensions").Get(r.Extension).Exists() {
			return fmt.Errorf("%s needs a provider extension that this state no longer has", r.URN)
		}
	}
	return nil
}

// checkUnclaimed refuses a second entry for an object. The next update would delete the entry that the program
// does not have, and the object with it.
func (g *graft) checkUnclaimed(r *snapshot.Resource) error {
	holder, verdict := g.trail.Holder(r)
	if r.IsManaged() && !identity.Traceable(r) && !r.Delete { // a random value or a key: the entry is the object
		holder, verdict = g.renamed(r), identity.Same
	}
	switch {
	case holder == nil:
		return nil
	case holder.Delete:
		return fmt.Errorf("the next update may delete the object of %s, as the entry %s is marked for deletion. "+
			"To keep the object, forget that entry first", r.URN, holder.URN)
	case verdict == identity.Same:
		return fmt.Errorf("the object of %s is now managed as %s; leave it out of the selection", r.URN, holder.URN)
	default:
		return fmt.Errorf("the object of %s may now be managed as %s: the states do not show that they are two. "+
			"With two entries for one object the next update deletes it, so leave it out of the selection",
			r.URN, holder.URN)
	}
}

// renamed returns the current entry that a comparison of the two states takes r to have become, or nil.
func (g *graft) renamed(r *snapshot.Resource) *snapshot.Resource {
	if g.renames == nil {
		g.renames = diff.Renames(g.From, g.State)
	}
	return g.State.Live(g.renames[r.URN])
}

// checkNotAbandoned refuses to overwrite an entry with that of another object.
func checkNotAbandoned(older, current *identity.Object) error {
	const consequence = "so overwriting it would abandon that object; if you want that, forget the entry first"
	switch verdict := identity.Compare(older, current); {
	case verdict != identity.Same && older.Entry.ID != current.Entry.ID:
		return fmt.Errorf("%s has another ID now, %s", current.Entry.URN, consequence)
	case verdict == identity.Different:
		return fmt.Errorf("%s has the same ID now, but in another place, %s", current.Entry.URN, consequence)
	}
	return nil
}
