package report

import (
	"io"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Batch is what became of each of several stacks under one command.
type Batch struct {
	DryRun bool           `json:"dryRun"`
	Stacks []*BatchResult `json:"stacks"`
	// Unmatched are the numbers of a migration's steps that matched nothing in any stack.
	Unmatched []int `json:"unmatchedSteps,omitempty"`
}

// A BatchResult is that of one stack.
type BatchResult struct {
	// Stack is what --stack takes, which for one of the working directory's project is short.
	Stack   string       `json:"stack"`
	Project string       `json:"project"`
	Outcome BatchOutcome `json:"outcome"`
	// Changed counts the resources that the plan changes, and ErrorsLeft the errors that a repair leaves.
	Changed       int    `json:"changed"`
	ErrorsLeft    int    `json:"errorsLeft,omitempty"`
	ErrorsIgnored int    `json:"errorsIgnored,omitempty"`
	Backup        string `json:"backup,omitempty"`
	Error         string `json:"error,omitempty"`
}

// A BatchOutcome says what a stack holds after its turn.
type BatchOutcome string

// The outcomes.
const (
	Unchanged    BatchOutcome = "unchanged"
	Planned      BatchOutcome = "planned"
	Refused      BatchOutcome = "refused"
	NotAttempted BatchOutcome = "not-attempted"
	Changed      BatchOutcome = "changed"
	Unverified   BatchOutcome = "unverified"
	Rejected     BatchOutcome = "failed-verification"
	RolledBack   BatchOutcome = "rolled-back"
	Failed       BatchOutcome = "failed"
	Uncertain    BatchOutcome = "uncertain"
)

// Batch ends a report with a line for each stack. done is the word for one that was changed, such as "migrated".
func (p *Printer) Batch(b Batch, done string) {
	texts := map[BatchOutcome]string{
		Unchanged: "nothing to do", Planned: "would be " + done, Refused: "refused", NotAttempted: "not attempted",
		Changed: done, Unverified: done + ", but not verified", Rejected: done + ", but it failed the verification",
		RolledBack: "rolled back", Failed: "failed, and is unchanged", Uncertain: "may have been changed",
	}
	p.Blank()
	quiet := 0
	for _, r := range b.Stacks {
		text := texts[r.Outcome]
		switch {
		case r.ErrorsLeft > 0:
			text += "; " + words.Count(r.ErrorsLeft, "error") + " left"
		case r.ErrorsIgnored > 0:
			text += "; " + words.Count(r.ErrorsIgnored, "error") + " ignored"
		case r.Outcome == Unchanged && p.limit(len(b.Stacks), mostInGroup) < len(b.Stacks):
			quiet++
			continue
		}
		p.Line(Bold, "stack "+r.Stack+": "+text)
	}
	if quiet > 0 {
		p.Line(Bold, words.Count(quiet, "other stack")+": "+texts[Unchanged])
	}
}

// BatchJSON writes the summary for programs.
func BatchJSON(out io.Writer, b Batch) error {
	return writeJSON(out, struct {
		SchemaVersion int `json:"schemaVersion"`
		Batch
	}{schemaVersion, b})
}
