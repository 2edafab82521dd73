// Package snapshot indexes a Pulumi state once and edits it by splicing. The bytes stay the truth:
// everything here is a span of them. It does no I/O.
//
// Parse reads the envelope (parse.go) and each resource (read_resource.go) in the one pass that validates the JSON,
// guided by the table of fields (fields.go). The URNs in a resource become its Links, from which come its
// dependents, the Order and renaming. Edits are data (edit.go), and Apply turns them into a new snapshot.
package snapshot

import (
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// LatestVersion is the newest deployment format that this package knows.
const LatestVersion = 4

// A Snapshot is one state. It never changes, so it is safe for concurrent use; Apply makes another.
type Snapshot struct {
	// Version and Features are those that the state's fields need, where the text gives a lower version or none.
	Version  int
	Features []string
	Stack    string
	Project  string

	// Understated is set if the text gives a lower version. Every edit and export corrects it.
	Understated *Understatement
	// Checkpoint is set for a DIY backend's own file, which `pulumi stack import` rejects.
	Checkpoint bool
	// Partial is set for what Salvage has taken from the start of a file.
	Partial bool
	// Redacted is set for a copy that holds stand-ins. It can be read and edited, but not written.
	Redacted bool
	// Deployment is absent for a stack that has never been deployed.
	Deployment property.Value

	// All is Resources followed by Pending. A resource's Index is its place here.
	All       []*Resource
	Resources []*Resource
	Pending   []*Resource // the resources of pending operations

	// Faults are those outside any resource.
	Faults []Fault

	isEdited   bool
	compressed bool
	encoding   string // of the file, unless that is plain UTF-8
	text       string
	document   property.Value
	features   property.Value
	sections   map[string]property.Value // the deployment's members

	byURN     map[URN]*Resource    // the first entry of each URN
	providers map[string]*Resource // the first entry for each provider reference
	named     namedEntries

	newlines, characters func() tally

	order      func() *Order
	dependents func() [][]Dependent
	byName     func() map[string][]*Resource
}

// A Handle lets the public packages pass a snapshot around without exporting any of it.
type Handle struct{ snapshot *Snapshot }

// Of returns the snapshot behind a public type that is defined as a Handle.
func Of[T ~struct{ snapshot *Snapshot }](handle *T) *Snapshot { return Handle(*handle).snapshot }

// Handle returns an opaque reference to s.
func (s *Snapshot) Handle() *Handle { return &Handle{s} }

// Section returns a member of the deployment, such as "manifest".
func (s *Snapshot) Section(name string) property.Value { return s.sections[name] }

// WrittenAt returns when an update last wrote the state. An import or a state command leaves that as it was.
func (s *Snapshot) WrittenAt() time.Time { return s.Section("manifest").Get("time").Time() }

// CheckpointName returns the name of the stack that a checkpoint was stored for, and "" for an export.
// Pulumi writes it without looking at the URNs.
func (s *Snapshot) CheckpointName() string {
	if !s.Checkpoint {
		return ""
	}
	if name := s.document.Get("stack"); name.Exists() {
		return name.Text()
	}
	return s.document.Get("checkpoint", "stack").Text()
}

// First returns the first entry with the URN, or nil.
func (s *Snapshot) First(urn URN) *Resource { return s.byURN[urn] }

// Entries yields every entry with the URN, in order.
func (s *Snapshot) Entries(urn URN) iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) {
		for r := s.byURN[urn]; r != nil; r = r.nextCopy {
			if !yield(r) {
				return
			}
		}
	}
}

// WithName returns the entries that have a logical name, in order.
func (s *Snapshot) WithName(name string) []*Resource { return s.byName()[name] }

// Live returns the first entry with the URN that is not a delete copy, or nil.
func (s *Snapshot) Live(urn URN) *Resource {
	if first := s.byURN[urn]; first != nil {
		return first.live
	}
	return nil
}

// Provider returns the entry that a provider reference names, or nil.
func (s *Snapshot) Provider(reference string) *Resource { return s.providers[reference] }

// Root returns the stack's root resource, or nil.
func (s *Snapshot) Root() *Resource {
	if i := slices.IndexFunc(s.Resources, func(r *Resource) bool { return r.URN.IsRoot() }); i >= 0 {
		return s.Resources[i]
	}
	return nil
}

// A Dependent is a resource with the link that makes it one.
type Dependent struct {
	Resource *Resource
	Link     *Link
}

// Dependents returns the verified links that name r's URN, or for a provider link r itself.
// All entries of one URN share theirs, which are kept with the first.
func (s *Snapshot) Dependents(r *Resource) []Dependent { return s.dependents()[r.Index] }

// perPart is the number of entries that are worth a turn on another processor.
const perPart = 1000

// index builds the look-ups that every scan needs, and prepares those that are built on demand.
func (s *Snapshot) index() {
	s.indexURNs()
	parallel.Each(s.All, perPart, s.resolveLinks)
	s.nameStack()
	s.newlines = sync.OnceValue(func() tally { return newTally(s.text, countNewlines) })
	s.characters = sync.OnceValue(func() tally { return newTally(s.text, countCharacters) })
	s.order = sync.OnceValue(s.analyseOrder)
	s.dependents = sync.OnceValue(s.invertLinks)
	s.byName = sync.OnceValue(s.indexNames)
}

func (s *Snapshot) indexURNs() {
	s.byURN = make(map[URN]*Resource, len(s.Resources))
	s.providers = map[string]*Resource{}
	// Going backwards leaves the first entry of each URN in the map, with the others chained to it.
	for _, r := range slices.Backward(s.Resources) {
		if r.URN == "" {
			continue
		}
		r.nextCopy = s.byURN[r.URN]
		if !r.Delete {
			r.live = r
		} else if r.nextCopy != nil {
			r.live = r.nextCopy.live
		}
		s.byURN[r.URN] = r
		if r.IsProvider() {
			s.providers[r.Reference()] = r
		}
	}
	for _, r := range s.Resources {
		if r.nextCopy != nil {
			r.nextCopy.first = r.First()
		}
	}
}

func (s *Snapshot) indexNames() map[string][]*Resource {
	byName := make(map[string][]*Resource, len(s.Resources))
	for _, r := range s.Resources {
		byName[r.Parts.Name] = append(byName[r.Parts.Name], r)
	}
	return byName
}

func (s *Snapshot) resolveLinks(entries []*Resource) {
	for _, r := range entries {
		for i := range r.Links {
			if link := &r.Links[i]; link.Kind == ProviderLink {
				link.Target = s.providers[r.Provider]
			} else {
				link.Target = s.byURN[link.URN]
				link.shareURN(r)
			}
		}
	}
}

// nameStack takes the stack and the project from the root's URN, or else from the first valid one.
func (s *Snapshot) nameStack() {
	named := s.Root()
	if i := slices.IndexFunc(s.All, func(r *Resource) bool { return r.URN.Valid() }); named == nil && i >= 0 {
		named = s.All[i]
	}
	if named != nil {
		parts := named.URN.Parts()
		s.Stack, s.Project = parts.Stack, parts.Project
	}
}

// invertLinks lists the dependents of each entry. It counts them first, to allocate each list once.
func (s *Snapshot) invertLinks() [][]Dependent {
	each := func(visit func(Dependent)) {
		for _, r := range s.Resources {
			for i := range r.Links {
				if link := &r.Links[i]; link.Kind.Verified() && link.Target != nil {
					visit(Dependent{r, link})
				}
			}
		}
	}
	counts := make([]int, len(s.All))
	each(func(d Dependent) { counts[d.Link.Target.Index]++ })
	dependents := make([][]Dependent, len(s.All))
	for i, count := range counts {
		dependents[i] = make([]Dependent, 0, count)
	}
	each(func(d Dependent) { dependents[d.Link.Target.Index] = append(dependents[d.Link.Target.Index], d) })
	return dependents
}
