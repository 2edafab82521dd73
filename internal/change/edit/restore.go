package edit

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Restore grafts resources from an older state, with the parents and providers that they need.
type Restore struct {
	From *snapshot.Snapshot
	// Selector picks from the older state. If it is empty, all that the current state lacks is restored.
	Selector Selector
	// Overwrite replaces selected resources that the current state still has.
	Overwrite bool
}

// A graft is one restore at work on one state.
type graft struct {
	Restore
	Outcome
	taken   map[*snapshot.Resource]bool // entries of From
	urns    map[snapshot.URN]bool
	trail   *identity.Trail
	renames map[snapshot.URN]snapshot.URN // from From to the current state, once needed
	adapted []snapshot.Edit               // to From, so that the entries fit the current state
}

// Apply returns s with the resources restored.
func (restore Restore) Apply(s *snapshot.Snapshot) (Outcome, error) {
	g := &graft{
		Restore: restore, Outcome: Outcome{State: s, Donor: restore.From},
		taken: map[*snapshot.Resource]bool{}, urns: map[snapshot.URN]bool{}, trail: identity.NewTrail(restore.From, s),
	}
	steps := []func() error{
		g.checkStates, g.choose, g.checkSecrets, g.checkEntries, g.adaptLinks, g.keepSafeguards, g.insert,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return Outcome{}, err
		}
	}
	return g.Outcome, nil
}

func (g *graft) choose() error {
	selected, err := g.Selector.Select(g.From)
	if err != nil {
		return fmt.Errorf("in the older state: %w", err)
	}
	copies := map[[2]string]bool{}
	for _, r := range g.State.Resources {
		copies[[2]string{string(r.URN), r.ID}] = true
	}
	var queue, present []*snapshot.Resource
	for _, r := range selected {
		current := g.State.Live(r.URN)
		switch {
		case r.Delete && (!g.Selector.PendingDelete || copies[[2]string{string(r.URN), r.ID}]):
		case r.Delete || current == nil || g.Overwrite && !property.Equal(current.Entry, r.Entry):
			queue = append(queue, r)
		case r.Custom && !current.Custom: // the placeholder of a lost parent
			queue = append(queue, r)
		case !g.Overwrite:
			present = append(present, r)
		}
	}
	if len(present) > 0 && !g.Selector.Empty() {
		g.notef("Left as they are, because the state has them (--overwrite replaces them): %s", someURNs(present))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		if g.taken[r] {
			continue
		}
		g.taken[r], g.urns[r.URN] = true, true
		for _, link := range r.Links {
			needed := link.Kind == snapshot.ParentLink || link.Kind == snapshot.ProviderLink
			if needed && link.Target != nil && g.State.First(link.URN) == nil && g.renamedTarget(&link) == nil {
				if live := g.From.Live(link.URN); live != nil && link.Kind == snapshot.ParentLink {
					link.Target = live
				}
				queue = append(queue, link.Target)
			}
		}
	}
	return nil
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
	return slices.DeleteFunc(slices.Clone(g.From.Resources), func(r *snapshot.Resource) bool { return !g.taken[r] })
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
		dropped := map[snapshot.URN]bool{}
		for i := range r.Links {
			link := &r.Links[i]
			switch renamed := g.renamedTarget(link); {
			case renamed != nil && link.Kind.Verified():
				if err := g.follow(r, link, renamed); err != nil {
					return err
				}
			case link.Kind == snapshot.ProviderLink && !g.taken[link.Target] && g.State.Provider(r.Provider) == nil && r.Binds(link):
				if err := g.repoint(r, link); err != nil {
					return err
				}
			case link.Kind.Droppable() && !g.urns[link.URN] && g.State.First(link.URN) == nil:
				if g.adapted = append(g.adapted, snapshot.Unset(r, link.Path())); !dropped[link.URN] {
					g.notef("%s loses its link to %s, which is not in the state and was not selected.", r.Parts.Name, link.URN)
				}
				dropped[link.URN] = true
			}
		}
	}
	return nil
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
		return fmt.Errorf("the provider of %s is in neither state", r.URN)
	}
	if identity.Locate(r).Contradiction(successor) != "" || identity.Settings(link.Target) != identity.Settings(successor) {
		return fmt.Errorf("the provider %s has been replaced by one with other settings, which may not reach %s. "+
			"If it does, rename the old one in the older state with `edit rename`, restore, and repoint with `edit provider`", link.URN, r.Parts.Name)
	}
	g.notef("%s gets the provider %s, which has the same settings as its old one.", r.Parts.Name, successor.Reference())
	g.adapted = append(g.adapted, snapshot.SetText(r, property.Keys("provider"), successor.Reference()))
	return nil
}

// keepSafeguards carries over what the current state does to keep objects from deletion and secrets from view.
func (g *graft) keepSafeguards() error {
	var guarded []*snapshot.Resource
	keeper := newSecretKeeper()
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
		keeper.learn(r, current)
	}
	if len(guarded) > 0 {
		g.notef("These keep the protect or retainOnDelete that they have now: %s", someURNs(guarded))
	}
	var hidden []*snapshot.Resource
	for _, r := range g.entries() {
		if edits := keeper.edits(r, g.overwritten(r)); len(edits) > 0 {
			g.adapted = append(g.adapted, edits...)
			hidden = append(hidden, r)
		}
	}
	if len(hidden) > 0 {
		g.notef("Values that are secrets now stay secrets in %s. "+
			"A file has them in plain text until import encrypts them.", someURNs(hidden))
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
		current := g.State.Live(r.URN)
		if current != nil && !r.Delete {
			next = current
		}
		if !g.taken[r] {
			continue
		}
		if current != nil && !r.Delete {
			edits = append(edits, snapshot.Overwrite(current, adapted.Resources[i].Entry)...)
		} else {
			edits = append(edits, snapshot.Add(next, adapted.Resources[i].Entry.Raw))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	slices.Reverse(edits)
	g.notef("This restores %s as the older state had them. Afterwards, `pulumi refresh` with the right credentials catches up with the cloud.",
		words.Count(len(g.taken), "entry"))
	return g.edit(append(edits, snapshot.Sort())...)
}
