package fleet

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// An object is a cloud object that a stack owns.
type object struct {
	identity [sha256.Size]byte
	urn      string
	line     int

	protected, hasDependents bool
}

func newObject(s *snapshot.Snapshot, r *snapshot.Resource, global string) object {
	return object{
		identity: sha256.Sum256([]byte(global)), urn: strings.Clone(string(r.URN)), line: s.Line(r.Entry.Offset),
		protected: r.Protect, hasDependents: len(s.Dependents(r.First())) > 0,
	}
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

// reportSharedObjects warns each stack that owns an object which another owns too.
func reportSharedObjects(results []*Result) {
	type owner struct {
		result *Result
		urn    string
	}
	// Two exports of one stack share everything, and that is no fault.
	rivals := func(a, b *Result) bool { return a.StackName != b.StackName || a.Project != b.Project }
	owners := map[[sha256.Size]byte][2]owner{}
	for _, result := range results {
		for _, o := range result.objects {
			pair := owners[o.identity]
			if pair[0].result == nil {
				pair[0] = owner{result, o.urn}
			} else if pair[1].result == nil && rivals(pair[0].result, result) {
				pair[1] = owner{result, o.urn}
			}
			owners[o.identity] = pair
		}
	}
	for _, result := range results {
		for _, o := range result.objects {
			pair := owners[o.identity]
			if pair[1].result == nil {
				continue
			}
			other := pair[0]
			if !rivals(other.result, result) {
				other = pair[1]
			}
			result.Findings = append(result.Findings, doctor.Finding{
				Check: checkid.SharedID, Severity: doctor.Warning, URN: o.urn, Path: "id", Line: o.line,
				Cause:   "another stack owns the same cloud object",
				Message: fmt.Sprintf("the same object is also %s, in %s", other.urn, other.result.Name),
				Effect:  "Each stack undoes the other's changes, and deleting it in either deletes it for both.",
				Advice: "This is often a half-finished `pulumi state move`. Decide which stack keeps the object. " +
					"In the other, run the option and take the resource out of the program, both before its next update.",
				Choices: []doctor.Choice{o.leave()},
			})
		}
		result.objects = nil
	}
}
