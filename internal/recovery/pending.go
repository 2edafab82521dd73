package recovery

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/pending"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func (p *planner) planPending(context.Context) error {
	s, records := p.draft.state, p.draft.records
	if records == nil {
		records = s.Pending
	}
	masker := mask.New(s)
	operations := slices.DeleteFunc(pending.Describe(s, records, masker), pending.Operation.IsRead)
	if len(operations) == 0 {
		return nil
	}
	count := words.Count(len(operations), "operation")
	if p.mayBeRunning {
		p.found(Pending, "The state has "+count+" in flight, as it does while an update runs.")
	} else {
		p.found(Pending, "An update was interrupted with "+count+" in flight. Pulumi does not know which finished.")
	}
	if p.mayBeRunning && !slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Kind == Unlock }) {
		later := p.Steps
		p.Steps = nil
		p.addConfirmation()
		p.Steps = append(p.Steps, later...)
	}
	for _, op := range operations {
		p.Steps = append(p.Steps, p.stepFor(op, masker))
	}
	p.planClearing(operations)
	return nil
}

func (p *planner) stepFor(op pending.Operation, masker *mask.Masker) Step {
	step := Step{Kind: PendingCreate, URN: string(op.Entry.URN)}
	step.Message = strings.ToUpper(op.Message[:1]) + op.Message[1:] + "."
	switch {
	case !op.IsCreate():
		step.Kind = PendingOther
		step.Message += " The refresh that clears the records reads what has become of the object."
	case needsID(op):
		step.Message += " " + p.howToLook(op, masker) + " The command is " + p.quoted(*op.Import) + "."
	case op.Import != nil:
		step.Message += " " + p.howToLook(op, masker)
		step.Commands = []string{p.Stack.Line(*op.Import)}
	}
	return step
}

// needsID reports whether the user has to find the ID for an import, which then cannot be pasted.
func needsID(op pending.Operation) bool { return op.Import != nil && op.LikelyID == "" }

func (p *planner) howToLook(op pending.Operation, masker *mask.Masker) string {
	s := p.draft.state
	where := "in the cloud"
	if provider := s.Provider(op.Entry.Provider); provider != nil && provider.Inputs.Get("region").IsString() {
		path := property.Keys("inputs", "region")
		where = "in the region " + masker.Value(path, provider.At(path), provider)
	}
	text := fmt.Sprintf("Look %s for an object of the type %s that was made at about %s. ",
		where, op.Entry.Type, s.WrittenAt().UTC().Format(time.RFC3339))
	if op.LikelyID == "" {
		text += "Put the ID that its type takes for an import in place of " + suggest.UnknownID + ". "
	} else {
		text += fmt.Sprintf("Its likely ID is %q. ", op.LikelyID)
	}
	text += "With --preview-only added, the command only looks for it. If this update made it, import it. " +
		"If it does not exist, skip this step."
	if op.Entry.Inputs.HoldsSecret() {
		text += " Secrets that the import reads stay in the backend's history, and in the backup that a later step " +
			"makes here: change them afterwards. If the object holds nothing yet, deleting it in the cloud avoids that."
	}
	return text
}

func (p *planner) planClearing(operations []pending.Operation) {
	if !slices.ContainsFunc(operations, pending.Operation.IsCreate) {
		p.add(ClearPending, "Clear the records with a refresh, which reads each object from the cloud.",
			p.Stack.Line(suggest.Pulumi("refresh")))
		return
	}
	message := "Only when each create above is settled, clear the records: without its record, " +
		"the next update makes an object a second time. "
	var commands []string
	needsFinish := func(op pending.Operation) bool {
		return op.Import != nil || pending.AdoptedAs(p.draft.state, op.Entry) != nil
	}
	if slices.ContainsFunc(operations, needsFinish) {
		message += "The edit gives each imported resource the inputs of its create, so that a generated name counts " +
			"as generated, and the next update does not replace it. "
		finish := suggest.Doctor("edit", "finish-creates", "--drop-pending")
		if d := p.draft; d.needsImport || d.recordsFile != "" { // an import has discarded the records
			finish = suggest.Doctor("edit", "finish-creates", "--from", cmp.Or(d.recordsFile, d.file))
		}
		commands = append(commands, p.Stack.Line(finish.With("--write", "--yes")))
	}
	commands = append(commands, p.Stack.Line(suggest.Pulumi("refresh", "--clear-pending-creates")))
	message += `Answer "clear" if Pulumi asks.`
	if slices.ContainsFunc(operations, needsID) { // pasted with the rest, they would clear an open create
		message, commands = message+" Run `"+strings.Join(commands, "`, and then `")+"`.", nil
	}
	p.add(ClearPending, message, commands...)
}
