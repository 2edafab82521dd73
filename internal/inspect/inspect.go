// Package inspect gathers what there is to know of some resources: their values, findings, links and impact.
package inspect

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// MostImpacts is the most resources that get an impact each: that of one can be as large as the state.
const MostImpacts = 50

// A Request says what to look at.
type Request struct {
	Resources []*snapshot.Resource
	// Paths narrow the properties. One that starts with neither inputs nor outputs is looked for in both.
	Paths []property.Path
	// Findings are those of the whole state.
	Findings []doctor.Finding
	Config   *config.Config
}

// A View is one resource. All its texts are masked.
type View struct {
	fleet.Row
	HoldsData       bool
	Inputs, Outputs []Property
	Findings        []doctor.Finding
	// Impact is nil if there are more than MostImpacts.
	Impact *Impact
}

// A Property is one input or output, or a part of one.
type Property struct {
	// Path starts below inputs or outputs.
	Path string
	// Bytes is what it takes in the file.
	Bytes int
	// Brief returns the value as one short line, and Whole all of it as JSON.
	Brief func() string
	Whole func() []byte
}

type viewer struct {
	Request
	state  *snapshot.Snapshot
	masker *mask.Masker
	ties   map[snapshot.URN][]tie
}

// Look returns a view of each resource. It fails for a path that none of them has.
func Look(s *snapshot.Snapshot, request Request) ([]View, error) {
	v := &viewer{Request: request, state: s, masker: mask.New(s), ties: tiesByURN(s)}
	for _, path := range v.Paths {
		has := func(r *snapshot.Resource) bool {
			return len(narrow(r, "inputs", path))+len(narrow(r, "outputs", path)) > 0
		}
		if !slices.ContainsFunc(v.Resources, has) {
			return nil, fmt.Errorf("no selected resource has an input or an output at %s", path)
		}
	}
	findings := map[string][]doctor.Finding{}
	for _, f := range v.Findings {
		findings[f.URN] = append(findings[f.URN], f)
	}
	views := make([]View, len(v.Resources))
	for i, r := range v.Resources {
		views[i] = View{
			Row: fleet.RowOf(s, r, v.masker), HoldsData: v.holdsData(r), Findings: findings[string(r.URN)],
			Inputs: v.properties(r, "inputs"), Outputs: v.properties(r, "outputs"),
		}
		delete(findings, string(r.URN)) // the first entry of a URN has them
		if len(views) <= MostImpacts {
			views[i].Impact = v.impactOf(r)
		}
	}
	return views, nil
}

// A place is a value, and its path in the resource.
type place struct {
	path  property.Path
	value property.Value
}

// narrow returns what a path means on one side of a resource. Without one below the side, that is each property.
func narrow(r *snapshot.Resource, side string, path property.Path) (places []place) {
	if len(path) > 0 && (path[0].Key == "inputs" || path[0].Key == "outputs") {
		if path[0].Key != side {
			return nil
		}
		path = path[1:]
	}
	whole := property.Keys(side).Join(path)
	switch value := r.At(whole); {
	case len(path) == 0:
		for key, member := range value.Members() {
			places = append(places, place{property.Keys(side, key), member})
		}
	case value.Exists():
		places = []place{{whole, value}}
	}
	return places
}

func (v *viewer) properties(r *snapshot.Resource, side string) (properties []Property) {
	paths := v.Paths
	if paths == nil {
		paths = []property.Path{nil}
	}
	for _, path := range paths {
		for _, p := range narrow(r, side, path) {
			properties = append(properties, Property{
				Path: v.masker.PropertyPath(p.path[1:]), Bytes: len(p.value.Raw),
				Brief: func() string { return v.masker.Value(p.path, p.value, r) },
				Whole: func() []byte { return v.masker.Whole(r, p.path) },
			})
		}
	}
	return properties
}
