package identity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// An Object is what an entry shows of the cloud object behind it. The entry's flags play no part.
type Object struct {
	Entry *snapshot.Resource

	kind, id string
	strength idStrength
	// relation holds the ends of an attachment or the like.
	relation string
	arn, uid string
	// unique is a name that no object in another account or cluster has, or "".
	unique string
	// region is the one in which the provider looks for the object, or "".
	region string
	place  place
	target *target
}

// An idStrength says how much an equal ID proves.
type idStrength uint8

const (
	noObject idStrength = iota // the entry has nothing outside the state
	looseID                    // it acts on the world, but other objects may have its ID
	firmID                     // its ID names its object
)

// A Reader reads the objects of one state, and each provider only once. It is not safe for concurrent use.
type Reader struct {
	state   *snapshot.Snapshot
	targets map[string]*target
	kinds   map[string]string
}

// NewReader returns a reader for the entries of s.
func NewReader(s *snapshot.Snapshot) *Reader {
	return &Reader{s, map[string]*target{}, map[string]string{}}
}

// Object reads an entry of the reader's state.
func (reader *Reader) Object(r *snapshot.Resource) *Object {
	return newObject(r, reader.kind(r), reader.target(r))
}

func (reader *Reader) target(r *snapshot.Resource) *target {
	if reader.targets[r.Provider] == nil {
		reader.targets[r.Provider] = targetOf(r.Provider, reader.state.Provider(r.Provider))
	}
	return reader.targets[r.Provider]
}

func (reader *Reader) kind(r *snapshot.Resource) string {
	kind, known := reader.kinds[r.Type]
	if !known {
		kind = kindOf(r.Type)
		reader.kinds[r.Type] = kind
	}
	return kind
}

func newObject(r *snapshot.Resource, kind string, t *target) *Object {
	o := &Object{Entry: r, kind: kind, id: plainID(r), target: t}
	where := Locate(r)
	if Traceable(r) {
		o.readNames(where)
	}
	hasRegion := !slices.Contains(regionlessTypes, kind)
	if hasRegion {
		o.region = cmp.Or(ownFact(r, where, "region"), t.facts["region"])
	}
	o.place = placeOf(func(key string) string {
		own := ownFact(r, where, key)
		// Providers of every region and project reach an object that has a unique name.
		reachesAnywhere := o.unique != "" && (key == "region" || key == "project")
		isRegionless := key == "region" && !hasRegion
		if reachesAnywhere || isRegionless {
			return own
		}
		return cmp.Or(own, t.facts[key])
	})
	return o
}

// readNames fills in the names that the object goes by, and picks the one that is unique, if any is.
func (o *Object) readNames(where Location) {
	r := o.Entry
	o.strength = looseID
	if idNamesObject(r) {
		o.strength = firmID
	}
	ends := relationOf(r)
	o.relation, o.arn = strings.Join(ends, "\x00"), ownARN(r)
	if r.Package() == "kubernetes" && o.strength == firmID {
		o.uid = output(r, "metadata", "uid")
	}
	arn, _ := arnOf(r)
	switch {
	case o.uid != "":
		o.unique = o.uid
	case slices.ContainsFunc(ends, isUniqueARN):
		o.unique = o.relation
	case isFullPath(o.id):
		o.unique = o.id
	case isUniqueARN(arn):
		o.unique = arn
	default:
		o.unique = ownFact(r, where, "selfLink")
	}
}

// Unchanged reports whether an edit has left alone all that an entry shows of its object, or as a provider of others.
func Unchanged(before, after *snapshot.Resource) bool {
	if after.HasTextOf(before) {
		return true
	}
	_, arnKey := arnOf(after) // the same for both, if their types and outputs are
	type shown struct {
		urn                           snapshot.URN
		typ, id, provider, outputs    string
		delete, managed, gone, hasARN bool
	}
	show := func(r *snapshot.Resource) shown {
		return shown{
			r.URN, r.Type, r.ID, r.Provider, r.Outputs.Raw,
			r.Delete, r.IsManaged(), r.PendingReplacement, r.Inputs.Get(arnKey).IsSet(),
		}
	}
	if show(before) != show(after) {
		return false
	}
	sameInputs := before.Inputs.Raw == after.Inputs.Raw
	return sameInputs || !after.IsProvider() && slices.Equal(relationOf(before), relationOf(after))
}

// isNamedByARN reports whether the entry has an ARN of its own that bears out its ID.
func (o *Object) isNamedByARN() bool {
	return o.arn != "" && o.strength == firmID && strings.Contains(o.arn, o.id)
}

// Global returns a text that only this cloud object has, in any stack, or "" if the state does not show one.
func (reader *Reader) Global(r *snapshot.Resource) string {
	if !Owns(r) {
		return ""
	}
	// Most objects have a unique name, so their place need not be read.
	o := &Object{Entry: r, kind: reader.kind(r), id: plainID(r)}
	o.readNames(Locate(r))
	// The kind is part of it: a bucket and its policy have one ID.
	name := o.kind + "\x00" + cmp.Or(o.relation, o.id) + "\x00"
	switch {
	case o.uid != "":
		return "kubernetes\x00" + o.uid
	case o.unique != "":
		return name + o.unique
	case reader.target(r).isPinned:
		o = reader.Object(r)
		return name + fmt.Sprint(o.place) + o.target.settings
	}
	return ""
}
