package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

func (g *graft) checkStates() error {
	from, s := g.From, g.State
	switch {
	case !s.Deployment.Exists():
		return errors.New("the stack has no deployment to restore into; " +
			"convert the older state with `fix --no-repairs -o`, and import that")
	case len(s.Resources) > 0 && len(from.Resources) > 0 && (from.Stack != s.Stack || from.Project != s.Project):
		return fmt.Errorf("the older state is of the stack %q in %q, and this one of %q in %q; "+
			"if that is meant, use `edit restack` on it first",
			from.Stack, from.Project, s.Stack, s.Project)
	case min(from.Version, 3) > s.Version:
		return fmt.Errorf("format %d cannot hold entries of format %d", s.Version, from.Version)
	case g.Overwrite && g.Selector.Empty():
		return errors.New("--overwrite needs a selector; --all takes every resource back")
	}
	return g.Selector.Unmatched(from)
}

func (g *graft) checkSecrets() error {
	taken := g.entries()
	sameKey := property.Equal(g.From.Section("secrets_providers"), g.State.Section("secrets_providers"))
	if holdsCiphertext(taken) && !sameKey {
		return errors.New("the resources hold secrets that are encrypted under a different key than this state's. " +
			"Restore from an export that was made with --show-secrets")
	}
	holdsSecret := func(r *snapshot.Resource) bool { return r.Entry.HoldsSecret() }
	if slices.ContainsFunc(taken, holdsSecret) && guard.AllSecretsNull(g.From) {
		return errors.New("every secret in the older state is null, " +
			"so restoring from it would destroy those of the resources")
	}
	return nil
}

func (g *graft) checkEntries() error {
	older, current := identity.NewReader(g.From), identity.NewReader(g.State)
	for _, r := range g.entries() {
		if replaced := g.overwritten(r); replaced == nil || !replaced.IsManaged() || replaced.ID == "" {
			if err := g.checkUnclaimed(r); err != nil {
				return err
			}
		} else if err := checkNotAbandoned(older.Object(r), current.Object(replaced)); err != nil {
			return err
		}
		extension := r.Entry.Get("extensionRef").Text()
		if extension != "" && !g.State.Section("extensions").Get(extension).Exists() {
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
	const consequence = "so overwriting it would abandon that object; if that is meant, forget it first"
	switch verdict := identity.Compare(older, current); {
	case verdict != identity.Same && older.Entry.ID != current.Entry.ID:
		return fmt.Errorf("%s has another ID now, %s", current.Entry.URN, consequence)
	case verdict == identity.Different:
		return fmt.Errorf("%s has the same ID now, but in another place, %s", current.Entry.URN, consequence)
	}
	return nil
}
