package doctor

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/pending"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

const (
	pendingCreateAdvice = "First, for each create, look for its object in the cloud and check that this update " +
		"made it. Import each object that exists, so that Pulumi manages it. " +
		"Skip the import of one that does not exist. If an import cannot find an object that exists, " +
		"look up which ID its type needs for an import. " +
		"Only after all the imports, clear the pending records, and answer \"clear\" if Pulumi asks. " +
		"Never clear them first: the next update would create a second object."
	pendingOtherAdvice = "Run `pulumi refresh`, which reads the object from the cloud and drops the pending record."
)

var pendingOperation = Check{
	ID: checkid.PendingOperation, Severity: Warning,
	Summary: "an update was interrupted in the middle of an operation",
	Meaning: "Pulumi does not know whether the operation finished. " +
		"A pending create may have made a real object that the state does not track.",
	Effect: "The next update prints a warning and continues, and may create the object a second time. " +
		"`pulumi stack import` discards the pending record.",
	Advice: "For a create, look for the object in the cloud, and adopt it with `pulumi import` if it exists. " +
		"Then, after all the imports, run `pulumi refresh --clear-pending-creates`. " +
		"For any other operation, run `pulumi refresh`. `stack-doctor recover` prints the complete steps.",
	run: reportPendingOperations,
}

// reportPendingOperations gives the same advice to all operations but reads, so that a report lists their commands
// together. The refresh clears every record at once, so it comes after the last import.
func reportPendingOperations(p *pass) {
	operations := pending.Describe(p.Snapshot, p.Pending, p.mask)
	advice, refresh := pendingOtherAdvice, suggest.Pulumi("refresh")
	if slices.ContainsFunc(operations, pending.Operation.IsCreate) {
		advice, refresh = pendingCreateAdvice, refresh.With("--clear-pending-creates")
	}
	last := -1
	for i, op := range operations {
		if !op.IsRead() {
			last = i
		}
	}
	hasImport := false
	for i, op := range operations {
		f := Finding{Message: op.Message, Advice: advice}
		if op.IsRead() {
			f.Severity, f.Advice = Note, "No action is needed: a read does not change any object."
		}
		var commands []suggest.Command
		if op.Import != nil {
			commands, hasImport = append(commands, *op.Import), true
		}
		if i == last {
			commands = append(commands, refresh)
		}
		// An import records other inputs than the program's, which may force a replacement.
		if i == last && hasImport {
			commands = append(commands, suggest.Doctor("explain"))
		}
		f.steps = suggest.NewSteps(commands...)
		p.report(at(op.Entry), f)
	}
}
