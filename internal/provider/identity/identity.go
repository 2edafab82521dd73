// Package identity tells whether two entries stand for one cloud object, whatever their logical names, parents,
// type tokens and provider entries. An equal ID is not enough: IDs repeat across accounts, regions, clusters and
// parent objects, and a bucket has the ID of its policy.
//
// Compare is the definition. Index, Shared and Trail only find the pairs to ask it about.
package identity

import "github.com/stack-doctor/stack-doctor/internal/document/snapshot"

// A Verdict says whether two entries stand for one object. A finding needs Same. An edit that would do harm
// if they are one needs Different.
type Verdict uint8

// The verdicts, from the least alike to the most.
const (
	Different Verdict = iota
	Unsure            // the state does not show it
	Same
)

// Compare tells whether two entries, of one state or of two, stand for one object.
// They do if they have one name, in one place.
func Compare(a, b *Object) Verdict {
	name := compareNames(a, b)
	if name == Different {
		return Different
	}
	return min(name, comparePlaces(a, b))
}

// compareNames tells whether two entries would be one object if they were in one place.
func compareNames(a, b *Object) Verdict {
	if a.kind == b.kind {
		return max(compareWithinKind(a, b), compareUniqueNames(a, b))
	}
	if extends(a.Entry.Type, b.Entry.Type) && !sameUID(a, b) {
		return Different
	}
	return max(compareAcrossKinds(a, b), compareUniqueNames(a, b))
}

// compareWithinKind goes by the ends of a relation, and otherwise by the ID and how much it proves.
func compareWithinKind(a, b *Object) Verdict {
	areRelations := a.relation != "" && b.relation != ""
	switch {
	case areRelations && a.relation == b.relation:
		return Same
	case a.id != b.id:
		return Different
	case areRelations: // one of its ends may have been updated
		return Unsure
	case bothFirm(a, b), a.Entry.URN == b.Entry.URN:
		return Same
	case a.strength == looseID && created(a.Entry) == created(b.Entry):
		return Unsure
	}
	return Different
}

// compareAcrossKinds allows for an alias that is not known here: an equal ID, with a hint that the entry was retyped.
func compareAcrossKinds(a, b *Object) Verdict {
	x, y := a.Entry, b.Entry
	if a.id != b.id || !bothFirm(a, b) || partEnding(x.Type) != partEnding(y.Type) {
		return Different
	}
	wasRetyped := x.Parts.Name == y.Parts.Name || created(x) != "" && created(x) == created(y)
	if isFullPath(a.id) || x.Package() == y.Package() && wasRetyped {
		return Unsure
	}
	return Different
}

// compareUniqueNames compares ARNs and UIDs, which hold for every type that manages the object.
func compareUniqueNames(a, b *Object) Verdict {
	sameARN := a.arn != "" && a.arn == b.arn
	switch {
	case !sameARN && !sameUID(a, b):
		return Different
	case a.id == b.id, a.isNamedByARN() && b.isNamedByARN():
		return Same
	}
	return Unsure
}

func bothFirm(a, b *Object) bool { return a.strength == firmID && b.strength == firmID }

func sameUID(a, b *Object) bool { return a.uid != "" && a.uid == b.uid }

// created returns when the engine made the entry. An alias does not change it.
func created(r *snapshot.Resource) string { return r.Entry.Get("created").Text() }

// comparePlaces tells whether two entries are in one account, region, cluster and parent object.
func comparePlaces(a, b *Object) Verdict {
	sameUnique := a.unique != "" && a.unique == b.unique
	switch {
	case a.place.excludes(b.place):
		if sameUnique && sameARNOrNone(a, b) { // the evidence points both ways
			return Unsure
		}
		return Different
	case sameUnique, sameTarget(a, b):
		// In one cluster a new UID changes nothing, as the provider deletes by name.
		return Same
	case a.uid != "" && b.uid != "":
		return Different
	case a.arn != "" && a.arn == b.arn, isUpgrade(a, b):
		return Same
	}
	return Unsure
}

// sameARNOrNone is false for two revisions of an object, whose ARNs differ.
func sameARNOrNone(a, b *Object) bool { return a.arn == "" || b.arn == "" || a.arn == b.arn }

// sameTarget reports whether the two have one provider, or providers that are set up alike.
func sameTarget(a, b *Object) bool {
	if a.target.reference == b.target.reference {
		return true
	}
	return sameSettings(a, b) && a.target.credentials == b.target.credentials
}

func isUpgrade(a, b *Object) bool { return a.target.isUpgradeOf(b.target) && sameSettings(a, b) }

func sameSettings(a, b *Object) bool {
	sameRegion := a.region == b.region || a.target.facts["region"] == b.target.facts["region"]
	return sameRegion && a.target.settings == b.target.settings
}
