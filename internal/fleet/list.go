package fleet

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A Listing is a selection from one state. It does not keep the state in memory.
type Listing struct {
	Source
	StackName, Project string
	// FullName is the stack's, as a baseline has it.
	FullName string
	// Total counts the resources of the whole state.
	Total int
	Rows  []Row
	Err   error
}

// A Row is what list shows of a resource. It has no inputs or outputs, so no secrets.
type Row struct {
	URN      snapshot.URN `json:"urn"`
	Type     string       `json:"type"`
	Name     string       `json:"name"`
	ID       string       `json:"id"`
	Custom   bool         `json:"custom"`
	Parent   snapshot.URN `json:"parent"`
	Provider string       `json:"provider"`
	Flags    []string     `json:"flags"`
	Line     int          `json:"line"`
	// Bytes is what the entry takes in the file.
	Bytes int    `json:"bytes"`
	Links []Link `json:"links"`
	// Version is that of a provider.
	Version string `json:"version,omitempty"`

	LacksParent bool `json:"-"`
	// HasLiveTwin is set for a delete copy whose URN a live entry has too.
	HasLiveTwin bool `json:"-"`
}

// Has reports whether the entry has a flag.
func (r Row) Has(flag string) bool { return slices.Contains(r.Flags, flag) }

// List reads a source, and selects from it.
func List(ctx context.Context, source Source, selector edit.Selector) *Listing {
	l := &Listing{Source: source, FullName: source.FullName(nil)}
	s, err := source.Load(ctx)
	if l.Err = err; err != nil {
		return l
	}
	l.StackName, l.Project = strings.Clone(s.Stack), strings.Clone(s.Project)
	l.FullName, l.Total = source.FullName(s), len(s.Resources)
	selected := s.Resources
	if !selector.Empty() {
		selected, l.Err = selector.Select(s)
	}
	masker := mask.New(s)
	for _, r := range selected {
		l.Rows = append(l.Rows, RowOf(s, r, masker))
	}
	return l
}

// ListEach is List for a fleet, where a state without a match is no failure. It leaves out those that are not asked
// for: other JSON files, and the states of other projects.
func ListEach(ctx context.Context, sources []Source, selector edit.Selector, progress Progress) ([]*Listing, error) {
	listings, err := Each(ctx, sources, progress, func(source Source) *Listing { return List(ctx, source, selector) })
	if err != nil {
		return nil, err
	}
	for _, l := range listings {
		if errors.Is(l.Err, edit.ErrNoMatch) {
			l.Err = nil
		}
	}
	return slices.DeleteFunc(listings, func(l *Listing) bool {
		return errors.Is(l.Err, ErrOtherProject) || l.isOtherJSON(l.Err)
	}), nil
}

// RowOf describes an entry of s.
func RowOf(s *snapshot.Snapshot, r *snapshot.Resource, masker *mask.Masker) Row {
	row := Row{
		URN: snapshot.URN(strings.Clone(string(r.URN))), Type: strings.Clone(r.Type), Name: strings.Clone(r.Parts.Name),
		ID: strings.Clone(masker.ID(r)), Custom: r.Custom, Parent: snapshot.URN(strings.Clone(string(r.Parent))),
		Provider: strings.Clone(r.Provider), Flags: flagsOf(r), Line: s.Line(r.Entry.Offset),
		Bytes: len(r.Entry.Raw), Links: linksOf(r, masker),
		LacksParent: r.Parent != "" && s.First(r.Parent) == nil, HasLiveTwin: r.Delete && s.Live(r.URN) != nil,
	}
	if r.IsProvider() {
		row.Version = strings.Clone(masker.Text(r.ProviderVersion()))
	}
	return row
}

// flagsOf returns the names of the entry's boolean fields that are set.
func flagsOf(r *snapshot.Resource) []string {
	flags := []string{}
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"delete", r.Delete}, {"external", r.External}, {"protect", r.Protect},
		{"retainOnDelete", r.RetainOnDelete}, {"pendingReplacement", r.PendingReplacement}, {"taint", r.Taint},
	} {
		if flag.set {
			flags = append(flags, flag.name)
		}
	}
	return flags
}
