package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/glob"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// ErrNoMatch is returned for a selection that matches nothing.
var ErrNoMatch = errors.New("no resource matches the selection")

// A Selector picks entries. Different fields narrow the choice, and the values of one field widen it.
type Selector struct {
	URNs, Types, Names, IDs, Under, Providers []string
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

// Select returns the matching entries, in order. If there are none, the error suggests near matches.
func (sel *Selector) Select(s *snapshot.Snapshot) ([]*snapshot.Resource, error) {
	if err := sel.Validate(); err != nil {
		return nil, err
	}
	var ancestors []snapshot.URN
	for _, wanted := range sel.Under {
		if snapshot.URN(wanted).Valid() { // it may be a lost parent
			ancestors = append(ancestors, snapshot.URN(wanted))
			continue
		}
		ancestor, err := resolve(s, wanted)
		if err != nil {
			return nil, err
		}
		ancestors = append(ancestors, ancestor.URN)
	}
	below := descendants(s, ancestors)
	urns := map[string]bool{}
	for _, urn := range sel.URNs {
		urns[urn] = true
	}
	anyOf := func(wanted []string, test func(string) bool) bool {
		return len(wanted) == 0 || slices.ContainsFunc(wanted, test)
	}
	var selected []*snapshot.Resource
	for _, r := range s.Resources {
		provider, _, _ := snapshot.SplitReference(r.Provider)
		if (len(urns) == 0 || urns[string(r.URN)]) && (len(ancestors) == 0 || below[r]) && (r.Delete || !sel.PendingDelete) &&
			anyOf(sel.Types, func(pattern string) bool { return glob.Match(pattern, r.Type) }) &&
			anyOf(sel.Names, func(pattern string) bool { return glob.Match(pattern, r.Parts.Name) }) &&
			anyOf(sel.IDs, func(id string) bool { return id == r.ID }) &&
			anyOf(sel.Providers, func(wanted string) bool {
				return r.Provider != "" && (wanted == r.Provider || wanted == string(provider) || wanted == provider.Name())
			}) {
			selected = append(selected, r)
		}
	}
	if selected = sel.narrowByDigest(s, selected); len(selected) == 0 {
		return nil, fmt.Errorf("%w%s", ErrNoMatch, sel.nearMatches(s))
	}
	return selected, nil
}

// narrowByDigest applies --entry and --twins-of. They come last, as a digest reads the whole entry.
func (sel *Selector) narrowByDigest(s *snapshot.Snapshot, selected []*snapshot.Resource) []*snapshot.Resource {
	if len(sel.Entries) > 0 {
		selected = slices.DeleteFunc(selected, func(r *snapshot.Resource) bool {
			return !slices.Contains(sel.Entries, identity.EntryDigest(r))
		})
	}
	if len(sel.TwinsOf) == 0 {
		return selected
	}
	spared := map[snapshot.URN]*snapshot.Resource{}
	for _, r := range s.Resources {
		if r.HasCopies() && !r.Delete && spared[r.URN] == nil && slices.Contains(sel.TwinsOf, identity.EntryDigest(r)) {
			spared[r.URN] = r
		}
	}
	return slices.DeleteFunc(selected, func(r *snapshot.Resource) bool {
		return r.Delete || spared[r.URN] == nil || spared[r.URN] == r
	})
}

// Unmatched returns the exact URNs that no entry has. Beside others that match, a typo would go unnoticed.
func (sel *Selector) Unmatched(s *snapshot.Snapshot) error {
	if err := sel.Validate(); err != nil {
		return err
	}
	for _, urn := range sel.URNs {
		if s.First(snapshot.URN(urn)) == nil {
			return fmt.Errorf("%w: no resource has the URN %s%s", ErrNoMatch, words.Plain(urn), (&Selector{URNs: []string{urn}}).nearMatches(s))
		}
	}
	return nil
}

// childrenOf maps each parent's URN to the entries that name it, those of pending operations included.
func childrenOf(s *snapshot.Snapshot) map[snapshot.URN][]*snapshot.Resource {
	children := map[snapshot.URN][]*snapshot.Resource{}
	for _, r := range s.All {
		if r.Parent != "" {
			children[r.Parent] = append(children[r.Parent], r)
		}
	}
	return children
}

func descendants(s *snapshot.Snapshot, ancestors []snapshot.URN) map[*snapshot.Resource]bool {
	if len(ancestors) == 0 {
		return nil
	}
	children, below := childrenOf(s), map[*snapshot.Resource]bool{}
	for queue := slices.Clone(ancestors); len(queue) > 0; queue = queue[1:] {
		for _, child := range children[queue[0]] {
			below[child], queue = true, append(queue, child.URN)
		}
		delete(children, queue[0])
	}
	return below
}

// resolve finds the one entry that a URN, a provider reference or a logical name stands for.
// If there is none, the error is ErrNoMatch.
func resolve(s *snapshot.Snapshot, wanted string) (*snapshot.Resource, error) {
	r, err := resolveTarget(s, wanted, nil)
	if errors.As(err, &unknownNameError{}) {
		return nil, fmt.Errorf("%w: %w", ErrNoMatch, err)
	}
	return r, err
}

// resolveTarget is resolve for the value of --to, among the entries that fit; a nil fits allows all. Its error is
// never ErrNoMatch, for which a migration would skip the step.
func resolveTarget(
	s *snapshot.Snapshot, wanted string, fits func(*snapshot.Resource) bool,
) (*snapshot.Resource, error) {
	var found []*snapshot.Resource
	var urns []string
	for _, r := range s.Resources {
		if isCalled(r, wanted) && (fits == nil || fits(r)) {
			found = append(found, r)
			urns = append(urns, words.Plain(string(r.URN)))
		}
	}
	switch len(found) {
	case 0:
		return nil, unknownNameError{name: wanted, suggestions: (&Selector{URNs: []string{wanted}}).nearMatches(s)}
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%q could be %s; give the URN", wanted, words.Some(urns, 3))
}

// isCalled reports whether the text stands for the entry. Only a provider reference can stand for a delete copy.
func isCalled(r *snapshot.Resource, text string) bool {
	if r.IsProvider() && r.Reference() == text {
		return true
	}
	return !r.Delete && (string(r.URN) == text || r.Parts.Name == text)
}

type unknownNameError struct{ name, suggestions string }

func (e unknownNameError) Error() string {
	return fmt.Sprintf("nothing suitable is called %q%s", e.name, e.suggestions)
}

// nearMatches suggests the resources that come closest, as lines to append to an error.
func (sel *Selector) nearMatches(s *snapshot.Snapshot) string {
	const most, longest, threshold = 3, 200, 0.7
	similarity := func(wanted []string, text string) (best float64) {
		for _, pattern := range wanted {
			if parts := snapshot.URN(pattern).Parts(); parts.Name != "" {
				pattern = parts.Name
			}
			a, b := strings.ToLower(strings.Trim(pattern, "*")), strings.ToLower(text)
			if a != "" && b != "" && len(a) < longest && len(b) < longest {
				if best = max(best, smetrics.JaroWinkler(a, b, threshold, 4)); strings.Contains(b, a) {
					best = max(best, 0.9)
				}
			}
		}
		return best
	}
	type candidate struct {
		urn   snapshot.URN
		score float64
	}
	names := slices.Concat(sel.URNs, sel.Names, sel.Under, sel.Providers)
	var candidates []candidate
	for _, r := range s.Resources {
		score := similarity(names, r.Parts.Name) + similarity(sel.Types, r.Type) + similarity(sel.IDs, r.ID)
		if score >= threshold && s.First(r.URN) == r {
			candidates = append(candidates, candidate{r.URN, score})
		}
	}
	if len(candidates) == 0 {
		return "; `stack-doctor list` shows what there is"
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	text := ". Did you mean:"
	for _, c := range candidates[:min(len(candidates), most)] {
		text += "\n    " + words.Plain(string(c.urn))
	}
	return text
}
