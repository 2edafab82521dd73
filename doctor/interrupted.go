package doctor

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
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
		"For any other operation, run `pulumi refresh`. A scan prints the complete commands.",
	run: reportPendingOperations,
}

func isCreate(op *snapshot.Resource) bool { return op.Operation == "creating" }
func isRead(op *snapshot.Resource) bool   { return op.Operation == "reading" }

// reportPendingOperations gives the same advice to all operations but reads, so that a report lists their commands
// together. The refresh clears every record at once, so it comes after the last import.
func reportPendingOperations(p *pass) {
	advice, refresh := pendingOtherAdvice, suggest.Pulumi("refresh")
	if slices.ContainsFunc(p.Pending, isCreate) {
		advice, refresh = pendingCreateAdvice, refresh.With("--clear-pending-creates")
	}
	last := -1
	for i, op := range p.Pending {
		if !isRead(op) {
			last = i
		}
	}
	adopted := map[snapshot.URN]bool{}
	for i, op := range p.Pending {
		f := Finding{Message: "an operation of the type " + op.Operation + " is pending", Advice: advice}
		var commands []suggest.Command
		switch {
		case isCreate(op):
			f.Message, commands = p.describeCreate(op, adopted)
		case isRead(op):
			f.Severity, f.Advice = Note, "No action is needed: a read does not change any object."
		case op.ID != "":
			f.Message += ", on " + p.quotedID(op)
		}
		if i == last {
			commands = append(commands, refresh)
		}
		// An import records other inputs than the program's, which may force a replacement.
		if i == last && len(adopted) > 0 {
			commands = append(commands, suggest.Doctor("explain"))
		}
		f.steps = suggest.NewSteps(commands...)
		p.report(at(op), f)
	}
}

// describeCreate returns the message for a pending create, and the import that adopts its object, if one can.
// It adds the URN of that import to adopted.
func (p *pass) describeCreate(op *snapshot.Resource, adopted map[snapshot.URN]bool) (string, []suggest.Command) {
	if !op.IsManaged() {
		return "a create is pending, but this resource has no object in the cloud, so there is nothing to import", nil
	}
	message := "a create is pending; the state does not show what the object would be named"
	name := likelyNamePath(op)
	if name != nil {
		message = "a create is pending; if it finished, the object is probably named " +
			p.mask.Value(name, op.At(name), op)
	}
	const deleteIt = "check that it holds nothing that you need, and delete it in the cloud"
	switch entry := p.Live(op.URN); {
	case entry != nil && entry.PendingReplacement:
		return message + ". It cannot be imported, because the deleted object's entry has the same URN. " +
			"If it exists, " + deleteIt + "; the next update creates it again", nil
	case entry != nil && name != nil && hasName(entry, op.At(name).Text()):
		return message + ", and the state has this object already, so there is nothing to import", nil
	case entry != nil:
		return message + ". It cannot be imported, because the entry of " + p.quotedID(entry) +
			" has the same URN. Keep that object. If there is a second one, " + deleteIt, nil
	case adopted[op.URN]:
		return message + ". Another pending create has the same URN, and only one of them can be imported. " +
			"If both exist, take this one, " + deleteIt, nil
	}
	adopted[op.URN] = true
	if op.Inputs.HoldsSecret() {
		message += ". It has secret inputs, and an import may store them in plain text"
	}
	return message, []suggest.Command{suggest.Adopt(op, p.likelyImportID(op))}
}

func hasName(r *snapshot.Resource, name string) bool {
	return name != "" && slices.Contains(autoname.NamesOf(r), name)
}
