package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/glob"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// ErrNoMatch is returned for a selection that matches nothing.
var ErrNoMatch = errors.New("no resource matches the selection")

// A Selector picks entries. Different fields narrow the choice, and the values of one field widen it.
type Selector struct {
	URNs, Types, Names, IDs, Under, Providers, ProviderVersions []string
	// Entries and TwinsOf hold digests, as identity.EntryDigest makes them.
	Entries, TwinsOf   []string
	PendingDelete, All bool
}

// Options returns the selector's flags, which are also its keys in a migration.
func (sel *Selector) Options() []Option {
	return []Option{
		{Name: "urn", Usage: "select the resource with exactly this `URN`", Texts: &sel.URNs},
		{Name: "type", Usage: "select by type; in the `GLOB`, * also crosses / and :", Texts: &sel.Types},
		{Name: "name", Usage: "select by logical name, as a `GLOB`", Texts: &sel.Names},
		{Name: "id", Usage: "select by cloud `ID`", Texts: &sel.IDs},
		{Name: "under", Usage: "select the descendants of this `URN` or name", Texts: &sel.Under},
		{Name: "provider", Usage: "select what a `PROVIDER` manages: its name, URN, or URN::ID", Texts: &sel.Providers},
		{Name: "provider-version", Usage: "select providers by `VERSION`: 5 or 5.42.0", Texts: &sel.ProviderVersions},
		{Name: "entry", Usage: "select one entry by the `DIGEST` that scan prints", Texts: &sel.Entries},
		{Name: "twins-of", Usage: "select the other live entries with the URN of `DIGEST`", Texts: &sel.TwinsOf},
		{Name: "pending-delete", Usage: "select only entries that are marked for deletion", Flag: &sel.PendingDelete},
		{Name: "all", Usage: "select every resource", Flag: &sel.All},
	}
}

// Empty reports whether nothing has been asked for.
func (sel *Selector) Empty() bool { return !slices.ContainsFunc(sel.Options(), Option.given) }

// Validate refuses an empty value, which is mostly a variable that was not set. An empty ID would select the root.
func (sel *Selector) Validate() error {
	for _, option := range sel.Options() {
		if option.Texts != nil && slices.Contains(*option.Texts, "") {
			return fmt.Errorf("the selector --%s is empty; give it a value", option.Name)
		}
	}
	return nil
}

// Select returns the matching entries, in order. If there are none, the error is ErrNoMatch, with near matches.
func (sel *Selector) Select(s *snapshot.Snapshot) ([]*snapshot.Resource, error) {
	if err := sel.Validate(); err != nil {
		return nil, err
	}
	ancestors, err := sel.ancestors(s)
	if err != nil {
		return nil, err
	}
	below := descendants(s, ancestors)
	urns := map[string]bool{} // a set, as a printed command may name thousands
	for _, urn := range sel.URNs {
		urns[urn] = true
	}
	var selected []*snapshot.Resource
	for _, r := range sel.candidates(s) {
		hasURN := len(urns) == 0 || urns[string(r.URN)]
		isBelow := len(ancestors) == 0 || below[r]
		if hasURN && isBelow && sel.matchesFields(r) {
			selected = append(selected, r)
		}
	}
	selected = sel.narrowToTwins(s, sel.narrowToEntries(selected))
	if len(selected) == 0 {
		return nil, noMatchError{func() []nearMatch { return sel.nearMatches(s) }}
	}
	return selected, nil
}

// logicalNames returns names of which each match has one, or nil if the selector does not spell them out.
func (sel *Selector) logicalNames() []string {
	var names []string
	for _, urn := range sel.URNs {
		names = append(names, snapshot.URN(urn).Name())
	}
	if names == nil && !slices.ContainsFunc(sel.Names, glob.IsPattern) {
		return sel.Names
	}
	return names
}

// candidates returns, in order, entries among which are all that match. A migration selects once for each step, so
// a step that names its resources must not cost a look at the others.
func (sel *Selector) candidates(s *snapshot.Snapshot) []*snapshot.Resource {
	names := sel.logicalNames()
	if len(names) == 0 {
		return s.Resources
	}
	var named []*snapshot.Resource
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		named = append(named, s.WithName(name)...)
	}
	slices.SortFunc(named, func(a, b *snapshot.Resource) int { return a.Index - b.Index })
	return named
}

// ancestors returns the URNs that --under stands for. A URN need not be in the state, as it may be a lost parent.
func (sel *Selector) ancestors(s *snapshot.Snapshot) ([]snapshot.URN, error) {
	var ancestors []snapshot.URN
	for _, wanted := range sel.Under {
		urn := snapshot.URN(wanted)
		if !urn.Valid() {
			ancestor, err := resolve(s, wanted)
			if err != nil {
				return nil, err
			}
			urn = ancestor.URN
		}
		ancestors = append(ancestors, urn)
	}
	return ancestors, nil
}

// matchesFields applies the selectors that compare one field of the entry.
func (sel *Selector) matchesFields(r *snapshot.Resource) bool {
	switch {
	case sel.PendingDelete && !r.Delete:
		return false
	case !passes(sel.Types, r.Type, glob.Match), !passes(sel.Names, r.Parts.Name, glob.Match):
		return false
	case len(sel.IDs) > 0 && !slices.Contains(sel.IDs, r.ID):
		return false
	}
	if len(sel.ProviderVersions) > 0 {
		return r.IsProvider() && len(sel.Providers) == 0 &&
			passes(sel.ProviderVersions, r.ProviderVersion(), namesVersion)
	}
	return passes(sel.Providers, r.Provider, namesProvider)
}

// namesVersion reports whether the text is a version, or its first numbers, or a glob for it.
func namesVersion(text, version string) bool {
	text = strings.TrimPrefix(text, "v")
	return version != "" && (glob.Match(text, version) || strings.HasPrefix(version, text+"."))
}

// passes reports whether the value matches one of the wanted texts, or none was given.
func passes(wanted []string, value string, match func(wanted, value string) bool) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(text string) bool { return match(text, value) })
}

// namesProvider reports whether the text is a provider reference, or its URN, or the name in that URN.
func namesProvider(text, reference string) bool {
	if reference == "" {
		return false
	}
	urn, _, _ := snapshot.SplitReference(reference)
	return text == reference || text == string(urn) || text == urn.Name()
}

// narrowToEntries applies --entry. It comes after the other selectors, as a digest reads the whole entry.
func (sel *Selector) narrowToEntries(selected []*snapshot.Resource) []*snapshot.Resource {
	if len(sel.Entries) == 0 {
		return selected
	}
	return filter(selected, func(r *snapshot.Resource) bool {
		return slices.Contains(sel.Entries, identity.EntryDigest(r))
	})
}

// narrowToTwins applies --twins-of. Of each URN it spares the first live entry with one of the digests,
// and keeps the other live entries.
func (sel *Selector) narrowToTwins(s *snapshot.Snapshot, selected []*snapshot.Resource) []*snapshot.Resource {
	if len(sel.TwinsOf) == 0 {
		return selected
	}
	spared := map[snapshot.URN]*snapshot.Resource{}
	for _, r := range s.Resources {
		if r.Delete || !r.HasCopies() || spared[r.URN] != nil {
			continue
		}
		if slices.Contains(sel.TwinsOf, identity.EntryDigest(r)) {
			spared[r.URN] = r
		}
	}
	return filter(selected, func(r *snapshot.Resource) bool {
		return !r.Delete && spared[r.URN] != nil && spared[r.URN] != r
	})
}

// Unmatched returns an error for the first --urn that no entry has. Beside others that match, Select would let
// a typo go unnoticed.
func (sel *Selector) Unmatched(s *snapshot.Snapshot) error {
	if err := sel.Validate(); err != nil {
		return err
	}
	for _, urn := range sel.URNs {
		if s.First(snapshot.URN(urn)) == nil {
			return fmt.Errorf("%w: no resource has the URN %s%s", ErrNoMatch, words.Plain(urn), nearURNs(s, urn))
		}
	}
	return nil
}
