package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// evidence is what the checks of one scan share. What more than one needs is worked out once, on demand.
type evidence struct {
	*snapshot.Snapshot
	options Options
	mask    *mask.Masker

	autonames     func() []*nameField
	lostParents   func() map[snapshot.URN]*lostParent
	doomed        func() map[*snapshot.Resource]*snapshot.Resource
	contested     func() []*identity.Object
	hasOtherIDs   func() map[string]bool // by type
	owners        func() map[string]*snapshot.Resource
	secrets       func() secretCount
	unreadableURN func() bool
}

func newEvidence(s *snapshot.Snapshot, options Options) *evidence {
	e := &evidence{Snapshot: s, options: options, mask: mask.New(s)}
	e.autonames = sync.OnceValue(e.findAutonames)
	e.lostParents = sync.OnceValue(e.findLostParents)
	e.contested = sync.OnceValue(func() []*identity.Object { return identity.Contested(s) })
	e.doomed = sync.OnceValue(e.findDoomed)
	e.hasOtherIDs = sync.OnceValue(e.findTypesWithOtherIDs)
	e.owners = sync.OnceValue(e.findOwners)
	e.secrets = sync.OnceValue(e.countSecrets)
	e.unreadableURN = sync.OnceValue(func() bool {
		return slices.ContainsFunc(s.Resources, func(r *snapshot.Resource) bool {
			return !r.URN.Valid() || slices.ContainsFunc(r.Faults, func(f snapshot.Fault) bool { return f.Path.String() == "urn" })
		})
	})
	return e
}

// A pass is one check's run over a state.
type pass struct {
	*evidence
	check    *Check
	findings []Finding
	counted  []bool // scratch space for followers, by index
}

// A place is where a finding is. The zero offset stands for wherever the path leads.
type place struct {
	resource *snapshot.Resource // nil outside any resource
	path     property.Path
	offset   int
}

func at(r *snapshot.Resource, keys ...string) place {
	return place{resource: r, path: property.Keys(keys...)}
}

func atLink(r *snapshot.Resource, link *snapshot.Link) place {
	return place{r, link.Path(), int(link.Offset)}
}

func atValue(r *snapshot.Resource, found snapshot.Place) place {
	return place{r, found.Path, found.Value.Offset}
}

// report records a finding. What it leaves empty comes from the check.
func (p *pass) report(where place, f Finding) {
	f.Check, f.Path = p.check.ID, where.path.String()
	f.Severity = cmp.Or(f.Severity, p.check.Severity)
	f.Cause = cmp.Or(f.Cause, p.check.Summary)
	f.Effect = cmp.Or(f.Effect, p.check.Effect)
	f.Advice = cmp.Or(f.Advice, p.check.Advice)
	if r := where.resource; r != nil {
		f.URN = string(r.URN)
		// A value that is missing is reported at what should hold it.
		for end := len(where.path); where.offset == 0 && end >= 0; end-- {
			where.offset = r.At(where.path[:end]).Offset
		}
	}
	f.Line = p.Line(where.offset)
	if f.Fix != nil && !p.editable(f.Fix) {
		f.Fix, f.Advice = nil, "Remove the duplicate key first (key-duplicate): until then this is not edited."
	}
	p.findings = append(p.findings, f)
}

func (p *pass) editable(fix *Fix) bool {
	return !p.IsAmbiguous() && !slices.ContainsFunc(snapshot.EditsOf(fix), func(edit snapshot.Edit) bool {
		return edit.Resource() != nil && edit.Resource().IsAmbiguous()
	})
}

func newFix(safe bool, description string, edits ...snapshot.Edit) *Fix {
	return &Fix{Description: description, Safe: safe, patch: snapshot.NewPatch(edits...)}
}

// Whether a fix is safe, for newFix.
const (
	safe   = true
	review = false
)

// olderState stands for a file that the user has to pick.
const olderState = "OLDER.json"

func restoreChoice(urn snapshot.URN) Choice {
	return Choice{"bring it back from an older state", []string{"restore", "--from", olderState, "--urn", string(urn)}}
}

func (p *pass) quotedID(r *snapshot.Resource) string {
	if id := p.mask.ID(r); id != r.ID {
		return id
	}
	return strconv.Quote(r.ID)
}

// mostFollowers bounds the count of dependents, which on a long chain would otherwise take quadratic time.
const mostFollowers = 50

// followers says how many resources may be replaced along with r, as the end of a sentence.
func (p *pass) followers(r *snapshot.Resource) string {
	if p.counted == nil {
		p.counted = make([]bool, len(p.All))
	}
	found := append(make([]*snapshot.Resource, 0, mostFollowers+2), r)
	defer func() {
		for _, d := range found {
			p.counted[d.Index] = false
		}
	}()
	p.counted[r.Index] = true
	budget := mostFollowers * mostFollowers
	for next := 0; next < len(found); next++ {
		for _, dependent := range p.Dependents(found[next].First()) {
			if budget--; budget < 0 || len(found) > mostFollowers+1 {
				return fmt.Sprintf("; %d or more dependents may follow", max(len(found)-1, 1))
			}
			if d := dependent.Resource; !p.counted[d.Index] && dependent.Link.Kind != snapshot.ParentLink && d.Custom && !d.Delete {
				p.counted[d.Index], found = true, append(found, d)
			}
		}
	}
	if len(found) == 1 {
		return "; nothing depends on it"
	}
	return "; " + words.Count(len(found)-1, "dependent") + " may follow"
}
