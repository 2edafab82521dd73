package fleet

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Purpose is what the step after a scan is for.
type Purpose int

// The purposes, in the order in which NextStep considers them.
const (
	ExportAgain    Purpose = iota // the file has lost its secrets, and must not be imported
	AwaitUpdate                   // the stack has a fresh lock
	Recover                       // Pulumi cannot load the stack, or an update was killed
	TryRepairs                    // there are fixes, and the file is a redacted copy
	RepairToOutput                // there are safe fixes, and the file cannot be rewritten in place
	Repair                        // there are safe fixes
	ReviewRepairs                 // there are fixes of errors or warnings that need review
	ChooseOption                  // the worst finding has no fix, but several options
	FollowAdvice                  // the worst finding has no fix, and one option at most
	ListExcused                   // nothing is new, but the state has findings that are ignored or in the baseline
	NothingToDo                   // the state is empty
	ExplainPreview                // the state is healthy, so any trouble is in the program
)

// A Step is what to do after a scan.
type Step struct {
	Purpose Purpose
	Command string // empty for NothingToDo
}

// Needed reports whether the step is about a finding.
func (s Step) Needed() bool { return s.Purpose < ListExcused }

// NextStep returns what to do about a state that could be read. It relies on the worst finding being the first.
func (r *Result) NextStep(target suggest.Target) Step {
	var byDefault fixes.Choice
	hasSafeFix := byDefault.PicksAny(r.Findings)
	switch {
	case r.Redacted && (hasSafeFix || byDefault.WorthReview(r.Findings)):
		return Step{TryRepairs, target.Line(suggest.Doctor("fix", "--include-review"))}
	case guard.HasNullSecrets(r.Findings):
		return Step{ExportAgain, target.Stack.Export(suggest.DefaultFile)}
	case slices.ContainsFunc(r.Findings, isLockHeld): // no repair could be imported
		return Step{AwaitUpdate, target.Stack.Recover()}
	case slices.ContainsFunc(r.Findings, isUnloadable), !hasSafeFix && r.hasOnlyIncident():
		return Step{Recover, target.Stack.Recover()}
	case hasSafeFix && target.Output != "":
		return Step{RepairToOutput, target.Line(suggest.Doctor("fix", "--write"))}
	case hasSafeFix:
		return Step{Repair, target.Line(suggest.Doctor("fix", "--write"))}
	case byDefault.WorthReview(r.Findings):
		return Step{ReviewRepairs, target.Line(suggest.Doctor("fix", "--include-review"))}
	}
	return r.stepWithoutRepairs(target)
}

func (r *Result) stepWithoutRepairs(target suggest.Target) Step {
	switch {
	case len(r.Findings) > 0 && r.Findings[0].Severity > doctor.Note:
		return decisionStep(r.Findings[0])
	case r.Status() != Healthy:
		return Step{ListExcused, target.Line(suggest.Doctor("scan", "--no-ignores"))}
	case r.Resources == 0:
		return Step{Purpose: NothingToDo}
	}
	return Step{ExplainPreview, target.Stack.Line(suggest.Doctor("explain"))}
}

func isUnloadable(f doctor.Finding) bool { return f.Check == checkid.CheckpointUnreadable }

// hasOnlyIncident reports whether an update was killed, and the state has no error to see to first.
func (r *Result) hasOnlyIncident() bool {
	isIncident := func(f doctor.Finding) bool {
		return f.Check == checkid.LockStale || f.Check == checkid.PendingOperation && f.Severity > doctor.Note
	}
	return r.Status() != Damaged && slices.ContainsFunc(r.Findings, isIncident)
}

// Conversion returns the command that makes a plain export of a file that has an ImportObstacle.
func Conversion(target suggest.Target) string {
	convert := suggest.Doctor("fix", "--no-repairs", "-o", suggest.UnusedName("export", ".json"))
	return convert.OnFile(cmp.Or(target.File, suggest.AnyFile)).String()
}

func decisionStep(worst doctor.Finding) Step {
	readMore := suggest.Doctor("checks", worst.Check).String()
	if len(worst.Choices) > 1 {
		return Step{ChooseOption, readMore}
	}
	return Step{FollowAdvice, readMore}
}

// NeedsDecision reports whether a finding leaves the user more to do than to apply a safe fix.
func NeedsDecision(f doctor.Finding) bool { return f.Fix == nil || !f.Fix.Safe || len(f.Choices) > 0 }

// StepLines returns the commands that settle some findings, in order and each once.
func StepLines(findings []doctor.Finding, target suggest.Target) []string {
	var steps []suggest.Command
	seen := map[string]bool{}
	for i := range findings {
		for _, step := range suggest.StepsOf(&findings[i]) {
			if line := step.String(); !seen[line] {
				seen[line] = true
				steps = append(steps, step)
			}
		}
	}
	return target.Lines(steps)
}
