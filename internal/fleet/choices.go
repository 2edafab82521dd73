package fleet

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
)

// JointChoices returns the choices that settle all the findings at once. ok is false if each needs its own.
func JointChoices(findings []doctor.Finding) (choices []doctor.Choice, ok bool) {
	sameCommand := func(a, b doctor.Choice) bool { return slices.Equal(a.Args, b.Args) }
	differs := func(f doctor.Finding) bool { return !slices.EqualFunc(f.Choices, findings[0].Choices, sameCommand) }
	switch {
	case !slices.ContainsFunc(findings, differs):
		return findings[0].Choices, true
	case slices.ContainsFunc(findings, func(f doctor.Finding) bool { return !offersOnlyRestore(f) }):
		return nil, false
	}
	return []doctor.Choice{lossOf(findings).Restore}, true
}

// A Loss is some resources that the state has lost.
type Loss struct {
	Count int
	// Restore brings all of them back.
	Restore doctor.Choice
}

// The arguments of a plain restore are: restore --from FILE --urn URN.
const urnFlagAt, urnAt = 3, 4

// offersOnlyRestore reports whether a finding's one choice is a plain restore of one resource.
func offersOnlyRestore(f doctor.Finding) bool {
	if len(f.Choices) != 1 {
		return false
	}
	args := f.Choices[0].Args
	return len(args) == urnAt+1 && args[0] == "restore" && args[urnFlagAt] == "--urn"
}

// lossOf joins the restores of findings that offer nothing else.
//
// The command names every URN, however many there are. Without a selector it would also bring back what was removed
// on purpose, and in several parts it would drop the links between the resources of different parts.
func lossOf(findings []doctor.Finding) Loss {
	if len(findings) == 0 {
		return Loss{}
	}
	restore := findings[0].Choices[0]
	restore.Args = slices.Clone(restore.Args[:urnFlagAt])
	named := map[string]bool{}
	for _, f := range findings {
		if urn := f.Choices[0].Args[urnAt]; !named[urn] {
			named[urn] = true
			restore.Args = append(restore.Args, "--urn", urn)
		}
	}
	if len(named) > 1 {
		// The next update would delete the object of a restored entry that the program does not have.
		restore.Purpose = fmt.Sprintf("bring the %d missing resources back from an older state; "+
			"leave out any that your program no longer has", len(named))
	}
	return Loss{Count: len(named), Restore: restore}
}
