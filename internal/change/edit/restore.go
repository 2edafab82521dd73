package edit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Restore grafts resources from an older state, with the parents and providers that they need.
//
// It chooses entries of the older state, and refuses any that would harm an object or a secret (restore_checks.go).
// It then adapts them, by edits to the older state, to the links, safeguards and secrets of the current one
// (restore_secrets.go), and inserts the adapted texts.
type Restore struct {
	From *snapshot.Snapshot
	// Selector picks from the older state. If it is empty, all that the current state lacks is restored.
	Selector Selector
	// Overwrite replaces selected resources that the current state still has.
	Overwrite bool
	// Pending also takes the records of the older state's pending operations.
	Pending bool
}

// A graft is one restore at work on one state.
type graft struct {
	Restore
	Outcome
	// taken holds the chosen entries of From, and takenURNs their URNs.
	taken     map[*snapshot.Resource]bool
	takenURNs map[snapshot.URN]bool
	trail     *identity.Trail
	settings  identity.Settings
	// renames maps URNs of From to those of the current state. It is made on first use.
	renames map[snapshot.URN]snapshot.URN
	// adapted holds the edits to From that fit the chosen entries to the current state.
	adapted []snapshot.Edit
}

// Apply returns s with the resources restored.
func (restore Restore) Apply(s *snapshot.Snapshot) (Outcome, error) {
	if restore.From.Redacted && !s.Redacted {
		return Outcome{}, fmt.Errorf("the older state cannot be used: %w", snapshot.ErrRedacted)
	}
	g := &graft{
		Restore:   restore,
		Outcome:   Outcome{State: s, Donor: restore.From},
		taken:     map[*snapshot.Resource]bool{},
		takenURNs: map[snapshot.URN]bool{},
		trail:     identity.NewTrail(restore.From, s),
	}
	steps := []func() error{
		g.checkStates, g.choose, g.checkSecrets, g.checkEntries,
		g.adaptLinks, g.keepSafeguards, g.keepSecrets, g.insert, g.takePending,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return Outcome{}, err
		}
	}
	if restore.From.Partial {
		g.notef("The older file is not a whole state: only its first %s could be read. "+
			"What came after that is not restored, so preview before any update.",
			words.Count(len(restore.From.Resources), "entry"))
	}
	return g.Outcome, nil
}

// choose takes the selected entries that the current state lacks or that --overwrite replaces.
func (g *graft) choose() error {
	selected, err := g.Selector.Select(g.From)
	if err != nil {
		return fmt.Errorf("in the older state: %w", err)
	}
	type entryKey struct {
		urn snapshot.URN
		id  string
	}
	inState := map[entryKey]bool{}
	for _, r := range g.State.Resources {
		inState[entryKey{r.URN, r.ID}] = true
	}
	var chosen, present []*snapshot.Resource
	for _, r := range selected {
		switch {
		case r.Delete: // the next update deletes its object, so it comes back only on request
			if g.Selector.PendingDelete && !inState[entryKey{r.URN, r.ID}] {
				chosen = append(chosen, r)
			}
		case g.needsRestoring(r):
			chosen = append(chosen, r)
		case !g.Overwrite:
			present = append(present, r)
		}
	}
	if len(present) > 0 && !g.Selector.Empty() {
		g.notef("These are not restored, as the state still has them (--overwrite replaces them): %s",
			someURNs(present))
	}
	if len(chosen) == 0 && g.Selector.Empty() {
		g.noteDiffering(present)
	}
	g.take(chosen)
	return nil
}

// noteDiffering says why nothing is restored although the states differ.
func (g *graft) noteDiffering(present []*snapshot.Resource) {
	differs := func(r *snapshot.Resource) bool { return !property.Equal(g.State.Live(r.URN).Entry, r.Entry) }
	if differing := filter(present, differs); len(differing) > 0 {
		g.notef("The state lacks no resource. These differ from the older state's; to take one back, "+
			"select it and add --overwrite: %s", someURNs(differing))
	}
}

// needsRestoring reports whether a live entry of the older state should be added, or replace the current one.
func (g *graft) needsRestoring(r *snapshot.Resource) bool {
	current := g.State.Live(r.URN)
	if current == nil {
		return true
	}
	isPlaceholder := r.Custom && !current.Custom // as a repair puts in for a lost parent
	return isPlaceholder || g.Overwrite && (!property.Equal(current.Entry, r.Entry) || g.lacksTarget(r))
}

// lacksTarget reports whether the current state lacks the parent or the provider of an older entry.
func (g *graft) lacksTarget(r *snapshot.Resource) bool {
	return slices.ContainsFunc(r.Links, func(link snapshot.Link) bool { return g.missingTarget(&link) != nil })
}

// take marks entries as chosen, with all the parents and providers that they need.
func (g *graft) take(queue []*snapshot.Resource) {
	for ; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		if g.taken[r] {
			continue
		}
		g.taken[r] = true
		g.takenURNs[r.URN] = true
		for i := range r.Links {
			if needed := g.missingTarget(&r.Links[i]); needed != nil {
				queue = append(queue, needed)
			}
		}
	}
}

// missingTarget returns the older state's parent or provider that a link needs and the current state lacks, or nil.
func (g *graft) missingTarget(link *snapshot.Link) *snapshot.Resource {
	isNeeded := link.Kind == snapshot.ParentLink || link.Kind == snapshot.ProviderLink
	if !isNeeded || link.Target == nil {
		return nil
	}
	if g.State.First(link.URN) != nil || g.renamedTarget(link) != nil {
		return nil
	}
	if link.Kind == snapshot.ParentLink {
		return cmp.Or(g.From.Live(link.URN), link.Target)
	}
	return link.Target
}

// renamedTarget returns the entry that the target of a link has become, if the current state lacks its URN.
func (g *graft) renamedTarget(link *snapshot.Link) *snapshot.Resource {
	target := g.From.Live(link.URN)
	if target == nil || g.State.First(link.URN) != nil {
		return nil
	}
	if holder, verdict := g.trail.Holder(target); verdict == identity.Same && !holder.Delete {
		return holder
	}
	return nil
}

// entries returns the chosen entries, in order.
func (g *graft) entries() []*snapshot.Resource {
	return filter(g.From.Resources, func(r *snapshot.Resource) bool { return g.taken[r] })
}

// overwritten returns the entry of the current state that a chosen one replaces, or nil.
func (g *graft) overwritten(r *snapshot.Resource) *snapshot.Resource {
	if r.Delete {
		return nil
	}
	return g.State.Live(r.URN)
}

// adaptLinks fits the links of the chosen entries to what the current state has.
func (g *graft) adaptLinks() error {
	for _, r := range g.entries() {
		if err := g.adaptLinksOf(r); err != nil {
			return err
		}
	}
	return nil
}

func (g *graft) adaptLinksOf(r *snapshot.Resource) error {
	dropped := map[snapshot.URN]bool{}
	for i := range r.Links {
		link := &r.Links[i]
		renamed := g.renamedTarget(link)
		switch {
		case renamed != nil && link.Kind.Verified():
			if err := g.follow(r, link, renamed); err != nil {
				return err
			}
		case link.Kind == snapshot.ProviderLink && g.lacksProvider(r, link):
			if err := g.repoint(r, link); err != nil {
				return err
			}
		case link.Kind.Droppable() && !g.takenURNs[link.URN] && g.State.First(link.URN) == nil:
			g.adapted = append(g.adapted, snapshot.Unset(r, link.Path()))
			if !dropped[link.URN] {
				g.notef("%s loses its link to %s, which is not in the state and was not selected.",
					r.Parts.Name, link.URN)
			}
			dropped[link.URN] = true
		}
	}
	return nil
}

// lacksProvider reports whether the entry needs a provider that the result would not have.
func (g *graft) lacksProvider(r *snapshot.Resource, link *snapshot.Link) bool {
	return !g.taken[link.Target] && g.State.Provider(r.Provider) == nil && r.Binds(link)
}

// follow moves a link to the entry that its target has become.
func (g *graft) follow(r *snapshot.Resource, link *snapshot.Link, renamed *snapshot.Resource) error {
	if link.Kind == snapshot.ParentLink && renamed.URN.ChildAncestry() != link.URN.ChildAncestry() {
		return fmt.Errorf("the parent of %s is now managed as %s, which changes the URNs of its children. "+
			"Give the parent that URN in the older state first, with `edit reparent` or `edit retype`",
			r.URN, renamed.URN)
	}
	g.adapted = append(g.adapted, snapshot.SetText(r, link.Path(), string(renamed.URN)))
	return nil
}

// repoint gives an entry the provider that has taken the place of its own, if that reaches the same objects.
func (g *graft) repoint(r *snapshot.Resource, link *snapshot.Link) error {
	successor := g.State.Live(link.URN)
	if successor == nil || link.Target == nil {
		return fmt.Errorf("the provider of %s is neither in this state nor in the older one", r.URN)
	}
	isElsewhere := identity.Locate(r).Contradiction(successor) != ""
	if isElsewhere || !g.settings.Equal(link.Target, successor) {
		return fmt.Errorf("the provider %s has been replaced by one with other settings, which may not reach %s. "+
			"If it does reach it: give the old provider another name in the older state with `edit rename`, "+
			"restore, and then move the resource to the new provider with `edit provider`", link.URN, r.Parts.Name)
	}
	g.notef("%s gets the provider %s, which has the same settings as its old one.", r.Parts.Name, successor.Reference())
	g.adapted = append(g.adapted, snapshot.SetText(r, property.Keys("provider"), successor.Reference()))
	return nil
}

// keepSafeguards gives the chosen entries the protect and retainOnDelete of those that they replace.
func (g *graft) keepSafeguards() error {
	var guarded []*snapshot.Resource
	for _, r := range g.entries() {
		current := g.overwritten(r)
		if current == nil {
			continue
		}
		flags := snapshot.MissingSafeguards(r, current)
		for _, flag := range flags {
			g.adapted = append(g.adapted, snapshot.Set(r, property.Keys(flag), "true"))
		}
		if len(flags) > 0 {
			guarded = append(guarded, r)
		}
	}
	if len(guarded) > 0 {
		g.notef("These keep the protect or retainOnDelete that they have now: %s", someURNs(guarded))
	}
	return nil
}

// keepSecrets makes secrets of the values in the chosen entries that are secrets in those that they replace.
func (g *graft) keepSecrets() error {
	keeper, entries := newSecretKeeper(), g.entries()
	for _, r := range entries {
		if current := g.overwritten(r); current != nil {
			keeper.learn(r, current)
		}
	}
	var hidden []*snapshot.Resource
	for _, r := range entries {
		if edits := keeper.edits(r, g.overwritten(r)); len(edits) > 0 {
			g.adapted = append(g.adapted, edits...)
			hidden = append(hidden, r)
		}
	}
	if len(hidden) > 0 {
		g.notef("Values that the current state has as secrets stay secrets in %s. "+
			"In a file they are plain text until the import encrypts them.", someURNs(hidden))
	}
	return nil
}

// insert puts each entry before the next one that both states have, which is where it was.
func (g *graft) insert() error {
	adapted, err := g.From.Apply(g.adapted)
	if err != nil {
		return fmt.Errorf("in the older state: %w", err)
	}
	var edits []snapshot.Edit
	var next *snapshot.Resource
	for i, r := range slices.Backward(g.From.Resources) {
		current := g.overwritten(r)
		if current != nil {
			next = current
		}
		if !g.taken[r] {
			continue
		}
		if current != nil {
			edits = append(edits, snapshot.Overwrite(current, adapted.Resources[i].Entry)...)
		} else {
			edits = append(edits, snapshot.Add(next, adapted.Resources[i].Entry.Raw))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	slices.Reverse(edits)
	g.notef("This restores %s as the older state had them. "+
		"Afterwards, run `pulumi refresh` with the right credentials to read what has changed in the cloud since.",
		words.Count(len(g.taken), "entry"))
	return g.edit(append(edits, snapshot.Sort())...)
}
