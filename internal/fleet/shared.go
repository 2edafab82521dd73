package fleet

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// An objectKey is the digest of a cloud object's global identity.
type objectKey [sha256.Size]byte

// An object is a cloud object that a stack owns. It holds nothing that points into the state.
type object struct {
	key objectKey
	urn string

	line, column int

	protected, hasDependents bool
}

// objectsOf returns those objects of a state that can be recognised in another stack.
func objectsOf(s *snapshot.Snapshot) []object {
	var objects []object
	reader := identity.NewReader(s)
	for _, r := range s.Resources {
		global := reader.Global(r)
		if global == "" {
			continue
		}
		objects = append(objects, object{
			key:           sha256.Sum256([]byte(global)),
			urn:           strings.Clone(string(r.URN)),
			line:          s.Line(r.Entry.Offset),
			column:        s.Column(r.Entry.Offset),
			protected:     r.Protect,
			hasDependents: len(s.Dependents(r.First())) > 0,
		})
	}
	return objects
}

// leave returns how a stack gives up the object without deleting it.
func (o object) leave() doctor.Choice {
	args := []string{"edit", "forget", "--urn", o.urn}
	if o.hasDependents {
		args = append(args, "--keep-dependents")
	}
	if o.protected {
		args = append(args, "--include-protected")
	}
	return doctor.Choice{Purpose: "leave it to the other stack", Args: args}
}

// An owner is a resource of one of the scanned states.
type owner struct {
	result *Result
	urn    string
}

// owners are the first two stacks that own one object. That is enough to name another owner to each of them all.
type owners struct{ first, second owner }

// sameStack reports whether two states are of one stack. Two exports of it share everything, and that is no fault.
func sameStack(a, b *Result) bool { return a.StackName == b.StackName && a.Project == b.Project }

// reportSharedObjects warns each stack that owns an object which another owns too.
func reportSharedObjects(results []*Result) {
	byObject := findOwners(results)
	for _, result := range results {
		for _, o := range result.objects {
			known := byObject[o.key]
			if known.second.result == nil {
				continue
			}
			other := known.first
			if sameStack(other.result, result) {
				other = known.second
			}
			result.Findings = append(result.Findings, o.sharedWith(other))
		}
		result.objects = nil
	}
}

func findOwners(results []*Result) map[objectKey]owners {
	byObject := map[objectKey]owners{}
	for _, result := range results {
		for _, o := range result.objects {
			known := byObject[o.key]
			if known.first.result == nil {
				known.first = owner{result, o.urn}
			} else if known.second.result == nil && !sameStack(known.first.result, result) {
				known.second = owner{result, o.urn}
			}
			byObject[o.key] = known
		}
	}
	return byObject
}

func (o object) sharedWith(other owner) doctor.Finding {
	return doctor.Finding{
		Check: checkid.SharedID, Severity: doctor.Warning, URN: o.urn, Path: "id", Line: o.line, Column: o.column,
		Cause:   "another stack owns the same cloud object",
		Message: fmt.Sprintf("the same object is also %s, in %s", other.urn, other.result.Name),
		Effect:  "Each stack undoes the other's changes, and deleting it in either deletes it for both.",
		Advice: "This is often a half-finished `pulumi state move`. Decide which stack keeps the object. " +
			"In the other, run the option and take the resource out of the program, both before its next update.",
		Choices: []doctor.Choice{o.leave()},
	}
}
